"""The kinds of value that name something in the catalogue, such as a genre or a language."""

from movies.errors import InvalidInput
from movies.formats import languages
from movies.formats.age_ratings import youngest_age
from movies.services.base.inputs import as_id
from movies.services.catalogue import fact_columns, snapshots
from movies.services.list_parameters.values import JsonSchema, Kind, Text, split_at_commas


class Genres(Kind[str]):
    """The catalogue's genres in any letter case, with commas between them."""

    def read(self, text: str) -> str:
        spelling = self._spelling()
        if text.casefold() not in spelling:
            known = ", ".join(list(spelling.values())[:40])
            raise InvalidInput(f"Unknown genre {text[:40]!r}. There are: {known}.")
        return spelling[text.casefold()]

    def split(self, text: str) -> list[str]:
        # A genre's own name may hold a comma.
        return [text] if text.casefold() in self._spelling() else split_at_commas(text)

    def _spelling(self) -> dict[str, str]:
        return {name.casefold(): name for name in snapshots.current().catalogue.genres}


class PersonNames(Text):
    """People by name or by id. Only ids are split at commas, since a name may hold one."""

    json_types = (int, str)
    described_as = "a person's name or id"

    def split(self, text: str) -> list[str]:
        parts = split_at_commas(text)
        return parts if parts and all(map(as_id, parts)) else [text.strip()]

    def schema(self) -> JsonSchema:
        return {"anyOf": [{"type": "integer"}, {"type": "string"}]}


class SeriesNames(Kind[str]):
    """The name of one of the catalogue's series, in any letter case."""

    def read(self, text: str) -> str:
        names = fact_columns.of(snapshots.current()).series.names[1:]
        if text in names:
            return text
        for name in names:
            if name.casefold() == text.strip().casefold():
                return name
        raise InvalidInput(f"Unknown series {text[:80]!r}.")


class Languages(Kind[str]):
    """Languages by their code or their English name, with commas between them."""

    def read(self, text: str) -> str:
        if code := languages.code_of(text):
            return code
        if text.lower() in fact_columns.of(snapshots.current()).languages:
            return text.lower()
        raise InvalidInput(
            f"Unknown language {text[:40]!r}. Give a code such as ja, or a name such as Japanese."
        )

    def split(self, text: str) -> list[str]:
        return split_at_commas(text) or [text]


class AgeRatings(Kind[str]):
    """Well-known age ratings and the catalogue's own, in any case, with commas between them."""

    def read(self, text: str) -> str:
        in_catalogue = fact_columns.of(snapshots.current()).age_ratings
        name = text.strip().upper()
        if name not in in_catalogue and youngest_age(name) is None:
            known = ", ".join(in_catalogue[:40]) or "none yet"
            raise InvalidInput(f"Unknown age rating {text[:40]!r}. The catalogue has {known}.")
        return name

    def split(self, text: str) -> list[str]:
        return split_at_commas(text) or [text]
