"""The filter form's menus for language, length and age. Each needs its facts in the catalogue."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache

from django.utils.html import format_html_join
from django.utils.safestring import SafeString

from movies.formats import languages
from movies.services.catalogue.fact_columns import FactColumns

LEAST_MINUTES = (40, 60, 90, 120, 150, 180)
MOST_MINUTES = (40, 80, 90, 100, 110, 120, 150, 180)


@dataclass(frozen=True)
class Menu:
    name: str  # of its filter
    label: str
    options: SafeString


def of(facts: FactColumns, chosen: Mapping[str, Sequence[object]]) -> Iterator[Menu]:
    """Yield the menus. Each shows the first value chosen for its filter, even an unusual one."""

    def menu(name: str, label: str, values: Iterable[object], words: Callable[[str], str]) -> Menu:
        selected = tuple(map(str, chosen[name][:1]))
        offered = tuple(dict.fromkeys([*map(str, values), *selected]))
        return Menu(name, label, _options(offered, selected, words))

    if facts.languages:
        yield menu("language", "Language", facts.languages, languages.name_of)
    if facts.has_runtimes:
        yield menu("runtime_from", "Length from", LEAST_MINUTES, _minutes)
        yield menu("runtime_to", "Length up to", MOST_MINUTES, _minutes)
    if facts.ages:
        yield menu("suitable_for", "Suitable for", facts.ages.values(), _age)


# Every list draws these, and a catalogue can have a hundred languages.
@lru_cache(maxsize=64)
def _options(
    values: tuple[str, ...], selected: tuple[str, ...], words: Callable[[str], str]
) -> SafeString:
    rows = ((value, " selected" if value in selected else "", words(value)) for value in values)
    return format_html_join("", '<option value="{}"{}>{}</option>', rows)


def _minutes(value: str) -> str:
    return f"{value} minutes"


def _age(value: str) -> str:
    return "All ages" if value == "0" else f"Age {value}"
