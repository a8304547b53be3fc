"""Tables as people type and save them."""

from datetime import UTC, datetime

import pytest

from movies.errors import InvalidInput
from movies.formats.entries import Answers, Question
from movies.formats.history import read_history
from tests.imports.files import text, workbook, zipped

CLEAN = [
    "Title,Year,Stars,Date",
    "Amélie,2001,4.5,2024-03-14",
    '"Godfather, The",1972,3,2024-04-02',
]
READ = [
    ("Amélie", 2001, 4.5, datetime(2024, 3, 14, tzinfo=UTC)),
    ("Godfather, The", 1972, 3, datetime(2024, 4, 2, tzinfo=UTC)),
]


def read(data, **answers):
    entries = read_history(data, "mine.csv", Answers.parse(answers)).entries
    return [(e.title, e.year, e.stars, e.at) for e in entries]


def dated(first, second):
    return text(CLEAN[0], f'Amélie,2001,4.5,"{first}"', f'"Godfather, The",1972,3,"{second}"')


def rated(*ratings, header="Rating"):
    return text(f"Title;{header}", *(f"Film {n};{rating}" for n, rating in enumerate(ratings)))


SAVED = {
    "clean": text(*CLEAN),
    "byte-order mark": text(*CLEAN, encoding="utf-8-sig"),
    "UTF-16": text(*CLEAN, encoding="utf-16"),
    "Windows-1252": text(*CLEAN, encoding="cp1252"),
    "CRLF": "\r\n".join(CLEAN).encode(),
    "CR": "\r".join(CLEAN).encode(),
    "lines in one cell": workbook(Sheet=[[line] for line in CLEAN]),
    "lines in quotes": text(*('"' + line.replace('"', '""') + '"' for line in CLEAN)),
    "text file in a ZIP": zipped({"mine.txt": text(*CLEAN)}),
    "header case": text(" TITLE , year ,STARS,date", *CLEAN[1:]),
    "title rows": text("My films,,,", "as of May", "", *CLEAN),
    "blank rows": text(CLEAN[0], "", CLEAN[1], ",,,", CLEAN[2], ""),
    "repeated header": text(*CLEAN[:2], CLEAN[0], CLEAN[2]),
    "semicolons": text(
        "sep=;",
        "Title;Year;Stars;Date",
        "Amélie;2001;4,5;14.03.2024",
        "Godfather, The;1972;3;2.4.24",
    ),
    "tabs, year in the title": text(
        "Film\tDate\tStars", "Amélie (2001)\t2024-03-14\t★★★★½", "Godfather, The (1972)\t45384\t★★★"
    ),
    "full-width digits": text(CLEAN[0], "Amélie,２００１,４．５,2024-03-14", CLEAN[2]),
    "stray NUL": text(CLEAN[0], CLEAN[1].replace("lie", "lie\0"), CLEAN[2]),
    "month first": dated("3/14/2024", "4/2/2024"),
    "day first": dated("14/03/2024", "02/04/2024"),
    "month names": dated("March 14, 2024", "2-Apr-24"),
    "Unix time": dated(1710374400, 1712016000),
    "workbook": workbook(
        Notes=[["Remember the milk"]],
        Films=[
            ["My films"],
            ["Title", "Year", "Stars", "Date"],
            ["Amélie", 2001.0, 4.5, datetime(2024, 3, 14)],
            ["Godfather, The", 1972, 3, datetime(2024, 4, 2)],
        ],
    ),
}


@pytest.mark.parametrize("way", SAVED)
def test_a_table_reads_the_same_however_it_is_saved(way):
    assert read(SAVED[way]) == READ


@pytest.mark.parametrize("title", ["截拒凉耻截拒", "Амели", "¡¿…†‡§¶!", "千と千尋の神隠し"])
def test_utf_8_is_never_taken_for_another_encoding(title):
    assert read(text("Title,Stars", f"{title},4"))[0][0] == title


def test_dates_that_could_go_either_way_are_asked_about():
    data = dated("03/04/2024", "04/02/2024")
    with pytest.raises(Question, match="03/04/2024"):
        read(data)
    assert read(data, date_order="mdy")[0][3] == datetime(2024, 3, 4, tzinfo=UTC)


@pytest.mark.parametrize(
    ("data", "stars"),
    [
        (rated(7, 9, 4), [3.5, 4.5, 2]),
        (rated("4,5", 2), [4.5, 2]),
        (rated(4.5, 3) + b"Total;7.5", [4.5, 3, None]),
        (rated(85, 64, 0), [4.5, 3, None]),
        (rated("8/10", "3 out of 4", "70%"), [4, 4, 3.5]),
        (rated(2, 3, header="My rating (1-10)"), [1, 1.5]),
        (rated(2, 3, header="Stars"), [2, 3]),
    ],
)
def test_a_plain_scale_is_recognised(data, stars):
    assert [row[2] for row in read(data)] == stars


def test_an_unclear_scale_is_asked_for():
    with pytest.raises(Question, match="from 2 to 4") as asked:
        read(rated(2, 3, 4))
    assert asked.value.name == "scale"
    assert [row[2] for row in read(rated(2, 3, 4), scale="10")] == [1, 1.5, 2]


def test_unclear_columns_are_asked_for():
    data = text("What,Ann,Bob,Rating,Score", "Heat,7,8,9,6")
    with pytest.raises(Question, match="titles"):
        read(data)
    with pytest.raises(Question, match="your ratings") as asked:
        read(data, title_column="what")
    assert [value for value, _ in asked.value.options] == ["Ann", "Bob", "Rating", "Score", "none"]
    assert read(data, title_column="what", rating_column="Bob") == [("Heat", None, 4, None)]
    with pytest.raises(InvalidInput, match="no column “Cy”"):
        read(data, title_column="what", rating_column="Cy")


def test_a_table_without_a_header_is_asked_about():
    data = text("Heat,1995,9", "Alien,1979,7")
    with pytest.raises(Question, match="titles") as asked:
        read(data)
    assert asked.value.options[0] == ("Column 1", "Column 1 (Heat, Alien)")
    assert read(data, title_column="Column 1", rating_column="Column 3") == [
        ("Heat", 1995, 4.5, None),
        ("Alien", 1979, 3.5, None),
    ]


@pytest.mark.parametrize("answers", [{"scale": "nan"}, {"scale": 0}, {"kind": "x"}])
def test_a_senseless_answer_is_refused(answers):
    with pytest.raises(InvalidInput):
        Answers.parse(answers)


def test_one_bad_row_never_stops_the_rest():
    data = text(
        "Title,Year,Stars",
        "Heat,1995,eleven",
        "Alien,1979,45",
        "Godfather, The,1972,4",
        '"Emma,1996,3',
        ",1999,3",
        "Up,2009,",
        "Average,,4",
        *["Jaws,1975,4"] * 4,
    )
    reasons = [entry.skip for entry in read_history(data, "x.csv").entries]
    assert reasons == [
        "“eleven” is not a rating.",
        "The rating 45 is not between 0 and 5.",
        "More cells than columns. Put quotes around a cell with a comma in it.",
        "No rating.",
        "No title or id.",
        "No rating.",
        "This is a sum of the rows, not a film.",
        *[""] * 4,
    ]
