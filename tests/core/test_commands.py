import json
import re
from io import StringIO

import pytest
from django.core.management import CommandError, call_command

from movies.models import Movie
from movies.services.catalogue import films
from movies.services.sharing import collections
from tests.support.sample import ALIEN, ALIENS, EMPIRE, HEAT


def run(line, *more):
    out = StringIO()
    call_command(*line.split(), *more, stdout=out, stderr=StringIO())
    return out.getvalue()


def listed(line):
    return [row["movie"]["id"] for row in json.loads(run(f"{line} --json"))["results"]]


def test_a_line_has_the_id_the_title_and_the_score(site):
    lines = run("predict --user 320 --items 260,2571").splitlines()
    star_wars = r"260 \(Star Wars: Episode IV - A New Hope \(1977\)\): \d\.\d{3}"
    assert re.fullmatch(star_wars, lines[0])
    assert lines[1].startswith("2571 (The Matrix (1999)): ")


@pytest.mark.parametrize("method", ["learned", "binary", "centered"])
@pytest.mark.parametrize(
    "line",
    [
        "recommend --ratings 260=5,1214=4,1=2 -n 1",
        "similar --items 260,1214 --unlike 1 -n 1",
        "predict --ratings 260=5,1214=4,1=2 --items 1196",
    ],
)
def test_the_printed_terms_add_up(site, line, method):
    head, *terms = run(f"{line} --method {method} --explain").splitlines()
    total = sum(float(term.split()[0]) for term in terms)
    assert total == pytest.approx(float(head.split()[-1]), abs=0.005)


def test_filters_and_collections_apply(site):
    shelf = collections.create(None, "Shelf")
    collections.add_films(shelf, [ALIEN, ALIENS, EMPIRE, HEAT])
    line = f"recommend --ratings 260=5 --collection {shelf.pk}"
    assert listed(f"{line} --genres Horror --exclude {ALIENS}") == [ALIEN]
    assert listed(f"{line} --year-from 1990") == [HEAT]


def test_a_title_cannot_steer_the_terminal(site):
    Movie.objects.filter(pk=ALIEN).update(title="A\x1b[2J\nB")
    films.changed()
    assert run(f"predict --user 320 --items {ALIEN}").startswith(f"{ALIEN} (A [2J B (1979))")


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("recommend --ratings 260=0.3", "'0.3'"),
        ("recommend --ratings 260=nan", "'nan'"),
        ("recommend --ratings 260", "FILM=STARS"),
        ("recommend --ratings M9=4", "'M9'"),
        ("recommend --user nobody", "'nobody'"),
        ("recommend --user 320 -n -1", "-n: Ensure this value is greater than or equal to 1"),
        ("recommend --user 320 --method best", "Unknown method 'best'"),
        ("recommend --user 320 --genres Noir", "Unknown genre 'Noir'"),
        ("recommend --user 320 --collection 77", "no collection 77"),
        (f"recommend --user 320 --collection {10**30}", "--collection: Ensure this value is less"),
        ("recommend --user 320 -n 1 -n 2", "-n: It is given more than once"),
        ("recommend --user 320 --user 321", "--user: It is given more than once"),
        ("recommend --user 320 --ratings 260=5", "either --user or --ratings"),
        ("recommend --ratings 260=5 --ratings 260=1", "two different ratings"),
        (f"predict --user 320 --items {10**30}", "no film with the id"),
        ("predict --user 320 --items ,", "at least one film"),
        ("similar --items 260 --unlike 260", "both like and unlike"),
        (f"similar --items {','.join(map(str, range(10_000)))}", "at most 200"),
    ],
    ids=lambda value: value[:40],
)
def test_bad_input_gets_one_line_with_the_cause(site, line, cause):
    with pytest.raises(CommandError, match=re.escape(cause)) as caught:
        run(line)
    assert "\n" not in str(caught.value)


def test_a_query_before_any_build_says_what_to_do(db):
    with pytest.raises(CommandError, match="No model has been built"):
        run("similar --items 1")
