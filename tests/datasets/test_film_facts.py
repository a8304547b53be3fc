"""The facts of film tables, as people save them."""
# ruff: noqa: E501

import csv
import io

import pytest

from movies.models import Movie, PendingFacts, Person
from movies.services.catalogue import facts, recent
from movies.services.curation import editing
from movies.services.datasets import fact_writes, removal
from movies.services.ratings import ratings
from tests.datasets.samples import MOVIELENS, film, run

CLEAN = """\
id,title,year,directors,writers,cast,series,language,runtime,age_rating,plot,public_score,public_votes
a,Heat,1995,Michael Mann,Michael Mann,Al Pacino|Robert De Niro,,en,170,R,A heist.,8.3,700000
b,Ran,1985,Akira Kurosawa,,Tatsuya Nakadai,Epics,ja,117,PG-13,A lord.,8.2,1234
"""
OTHER_HEADINGS = """\
Title;Year;Director;Writer;Actors;Franchise;Language;Length;Rated;Overview;Score;Votes;Budget
Heat;1995;Michael Mann;Michael Mann (screenplay);Al Pacino, Robert De Niro;N/A;English;2h 50m;R;A heist.;83;700K;60
Ran;1985;Akira Kurosawa;N/A;Tatsuya Nakadai;Epics;jpn;117 min;pg-13;A lord.;82;1,234;12
"""
SPREAD_OUT = """\
Title,Year,Directed by,Screenplay,Star1,Star2,Collection,Original language,Duration,Rating,Synopsis,IMDb Rating,No_of_Votes
Heat,1995,"Mann, Michael",['Michael Mann'],Al Pacino,Robert De Niro,,en-US,2:50:00,R,A heist.,8.3/10,700.000
Ran,1985,"Kurosawa, Akira",[],Tatsuya Nakadai,,"{'id': 1, 'name': 'Epics'}",日本語,PT1H57M,PG-13,A lord.,"8,2",1 234
"""
IN_THE_RATINGS = "user,rating," + CLEAN.replace("id,", "item,").replace(
    "language", "original_language"
)
IN_THE_RATINGS = IN_THE_RATINGS.replace("\na,", "\nu,4.5,a,").replace("\nb,", "\nu,2,b,")
HEAT = {
    "directors": ["Michael Mann"],
    "writers": ["Michael Mann"],
    "cast": ["Al Pacino", "Robert De Niro"],
    **{"series": "", "language": "en", "runtime": 170, "age_rating": "R", "plot": "A heist."},
    **{"public_score": 8.3, "public_votes": 700_000},
}
RAN = {
    "directors": ["Akira Kurosawa"],
    "writers": [],
    "cast": ["Tatsuya Nakadai"],
    **{"series": "Epics", "language": "ja", "runtime": 117, "age_rating": "PG-13"},
    **{"plot": "A lord.", "public_score": 8.2, "public_votes": 1234},
}


def facts_of(title):
    values = editing.values_of(Movie.objects.get(title=title))
    return {name: values[name] for name in HEAT}


def table(heading, cells):
    text = io.StringIO()
    rows = [[f"Film {chr(65 + at)}", 2000, cell] for at, cell in enumerate(cells)]
    csv.writer(text).writerows([["title", "year", heading], *rows])
    return {"films.csv": text.getvalue()}


@pytest.mark.parametrize("text", [CLEAN, OTHER_HEADINGS, SPREAD_OUT, IN_THE_RATINGS])
def test_a_lone_table_gives_facts_to_joined_and_new_films(load, text):
    load(MOVIELENS, folder="first")
    said = load({"our list.csv": text})
    assert (facts_of("Heat"), facts_of("Ran")) == (HEAT, RAN)
    assert film("movielens:6").fact_sources["cast"] == "dataset:club"
    assert "Left a fact out" not in said
    assert ("Did not use the column “Budget”" in said) == (text == OTHER_HEADINGS)
    assert recent.imdb_credit() == ""


@pytest.mark.parametrize(
    ("heading", "fact", "expected"),
    [
        (
            "Cast",
            "cast",
            {
                "Robert Downey, Jr., Jude Law": ["Robert Downey, Jr.", "Jude Law"],
                "Ann Lee; Bo Yu / Cy Ito": ["Ann Lee", "Bo Yu", "Cy Ito"],
                "Ann Lee, Zendaya, and Bo Yu": ["Ann Lee", "Zendaya", "Bo Yu"],
                "Joel Coen & Ethan Coen": ["Joel Coen", "Ethan Coen"],
                "Simon & Garfunkel": ["Simon & Garfunkel"],
                "Earth, Wind & Fire|Cher": ["Earth, Wind & Fire", "Cher"],
                '[{"name": "Ann Lee", "id": null}]': ["Ann Lee"],
            },
        ),
        (
            "Runtime",
            "runtime",
            {"1h 57m": 117, "1 hr 57 min": 117, "1h57": 117, "1:57": 117, "116.6": 117, "2h": 120},
        ),
        (
            "Language",
            "language",
            {"Japanese": "ja", "ger": "de", "Deutsch": "de", "pt_BR": "pt", "French, Thai": "fr"},
        ),
        ("public_score", "public_score", {"85": 8.5, "9": 0.9, "71%": 7.1, "4/5": 8}),
        ("Score (0-5)", "public_score", {"4": 8, "2,5": 5}),
    ],
)
def test_cells_as_people_write_them(load, heading, fact, expected):
    load(table(heading, expected))
    stored = [editing.values_of(movie)[fact] for movie in Movie.objects.order_by("title")]
    assert stored == list(expected.values())


@pytest.mark.parametrize(
    ("heading", "good", "bad", "note"),
    [
        ("language", "ja", "Elvish", "1 row with a value that cannot be the language (line 4: “El"),
        ("runtime", "90", "long", "cannot be the length"),
        ("public_score", "7", "85", "cannot be the score"),
        ("votes", "7", "-3", "cannot be the number of votes"),
        ("director", "Ann Lee", "nm0000229", "cannot be the directors"),
        ("cast", "Ann Lee", "|".join(f"N {n}" for n in range(21)), "more than 20 names"),
        ("plot", "Short.", "word " * 1100, "a plot of more than 5,000"),
        ("imdb_id", "", "none yet", "cannot be the IMDb id"),
        ("runtime", "7020", "5400", "too large to be minutes"),
    ],
)
def test_a_value_that_cannot_be_used_is_reported_and_its_film_stays(load, heading, good, bad, note):
    assert note in load(table(heading, [good, good, bad]))
    assert Movie.objects.count() == 3


def test_the_next_job_finishes_the_facts_of_an_interrupted_import(load, monkeypatch):
    def write_one_part(values_of, *arguments):
        monkeypatch.setattr(facts, "write_values", lambda *_: 1 / 0)
        write_values(values_of, *arguments)

    write_values = facts.write_values
    monkeypatch.setattr(fact_writes, "FILMS_A_PART", 1)
    monkeypatch.setattr(facts, "write_values", write_one_part)
    with pytest.raises(Exception, match=r"(?i)fail|division"):
        load({"films.csv": CLEAN})
    assert facts_of("Ran")["cast"] == [] and removal.has_leftovers()
    monkeypatch.setattr(facts, "write_values", write_values)
    load(MOVIELENS, folder="next")
    assert facts_of("Ran") == RAN and not PendingFacts.objects.exists()


def test_removing_with_films_takes_back_only_that_data_sets_facts(load, make_member):
    load(MOVIELENS, folder="first")
    load({"films.csv": "title,year,runtime\nHeat,1995,170\n"}, folder="lengths")
    load({"films.csv": CLEAN})
    editing.edit(6, {"directors": ["Michael Mann", "Another"]})
    ratings.rate(make_member("ann"), 6, 4)
    run("--remove", "club", "--with-films")
    assert {name: value for name, value in facts_of("Heat").items() if value} == {
        "directors": ["Michael Mann", "Another"],
        "runtime": 170,
    }
    assert {person.name for person in Person.objects.all()} == {"Michael Mann", "Another"}
    facts.write({6: facts.Facts(language="en")}, facts.Source.WIKIDATA)
    assert facts_of("Heat")["language"] == "en"


def test_films_that_stay_after_a_plain_removal_keep_their_facts(load):
    load({"films.csv": CLEAN})
    run("--remove", "club")
    assert facts_of("Ran") == RAN
