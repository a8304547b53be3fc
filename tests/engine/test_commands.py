"""The commands that students use: `tables`, `evaluate` and the worked example by name."""

import json
from io import StringIO

import pytest
from django.core.management import CommandError, call_command

from movies.models import Dataset, Rater, Rating
from movies.services.base import bulk_writer
from movies.services.jobs import leases
from recommender import signs


def run(line, *more):
    out = StringIO()
    call_command(*line.split(), *map(str, more), stdout=out, stderr=StringIO())
    return out.getvalue()


def cells(text):
    return [line.split() for line in text.splitlines()]


@pytest.fixture
def imported_example(db, monkeypatch):
    """The worked example as the data set "club", with its model."""
    monkeypatch.setattr(leases, "RENEW_EVERY_SECONDS", 3600)
    monkeypatch.setattr(bulk_writer, "GAP_SECONDS", 0)
    run("import_dataset worked-example --name club")


def test_the_worked_example_is_imported_by_name(imported_example):
    listed = run("recommend --ratings M3=5,M4=2,M5=3 --method binary")
    assert [line[1:] for line in cells(listed)] == [
        ["(M1):", "1.333"], ["(M6):", "0.316"], ["(M2):", "-0.092"]
    ]  # fmt: skip


def scores(line):
    """Each listed film's score and stars."""
    results = json.loads(run(f"{line} --json"))["results"]
    return {row["movie"]["title"]: (row["score"], row["stars"]) for row in results}


def test_queries_take_the_neighbourhood_size_and_least_ratings(imported_example, monkeypatch):
    newcomer = "--ratings M3=5,M4=2,M5=3 --method centered"
    # M2's nearest rated film is M4, which is rated one star under its mean. M2's mean is 4.5.
    for command in ("recommend", "predict --items M2"):
        assert scores(f"{command} {newcomer} --neighbors-used 1")["M2"] == (3.5, 3.5)
    basket = "similar --items M3,M4,M5 --method binary --neighbors-used 1"
    assert scores(basket)["M2"][0] == pytest.approx(0.816, abs=5e-4)

    # Of the three films that can be listed, only M1 has three ratings.
    assert list(scores(f"recommend {newcomer} --min-ratings 3")) == ["M1"]
    assert list(scores(f"{basket} --min-ratings 3")) == ["M1"]
    predicted = scores(f"predict --items M1,M2 {newcomer} --min-ratings 3")
    assert (round(predicted["M1"][0], 3), predicted["M2"]) == (4.647, (None, None))

    with pytest.raises(CommandError, match="binary or centered"):
        run("recommend --ratings M3=5 --neighbors-used 1")
    monkeypatch.setattr(signs, "MAX_COMPARISONS", 10)
    with pytest.raises(CommandError, match="would take too long"):
        run(basket)


def test_the_api_takes_the_neighbourhood_size_and_least_ratings(
    imported_example, client, django_user_model
):
    member = django_user_model.objects.create_user("newcomer")
    client.force_login(member)
    for film, stars in {"M3": 5, "M4": 2, "M5": 3}.items():
        url = f"/api/v1/me/ratings/{film}/"
        assert client.put(url, {"stars": stars}, "application/json").status_code < 300

    def listed(address):
        results = client.get(f"/api/v1/me/{address}&method=centered").json()["results"]
        return {row["movie"]["title"]: row["score"] for row in results}

    assert listed("recommendations/?neighbors_used=1")["M2"] == 3.5
    assert list(listed("recommendations/?min_ratings=3")) == ["M1"]
    assert listed("predictions/?movies=M2&neighbors_used=1") == {"M2": 3.5}
    assert listed("predictions/?movies=M2&min_ratings=3") == {"M2": None}
    assert client.get("/api/v1/me/recommendations/?neighbors_used=1").status_code == 400


def test_tables_prints_the_worked_example():
    lines = cells(run("tables"))
    assert ["U2", "1", "0", "1", "-1", "1", "0"] in lines
    assert ["M1", "1.000", "0.408", "0.667", "0.000", "0.667", "0.816"] in lines
    assert ["U1", "-2.000", "0.000", "-0.333", "0.000", "0.000", "-1.000"] in lines


def test_tables_names_the_chosen_films_of_the_demo():
    text = run("tables demo --items 260,1196 --users 2")
    assert text.startswith("260: Star Wars: Episode IV") and "\n2 of the " in text


def test_tables_of_an_imported_set_leave_out_members(imported_example):
    members = Dataset.objects.get_or_create(name=Dataset.MEMBERS, state="active")[0]
    rater = Rater.objects.create(dataset=members, key="someone")
    for movie_id in set(Rating.objects.values_list("movie", flat=True)):
        Rating.objects.create(rater=rater, movie_id=movie_id, half_stars=1)
    assert run("tables club") == run("tables worked-example")
    assert run("tables club --items M5,M2") == run("tables --items M5,M2")
    with pytest.raises(CommandError, match="Choose from worked-example, demo, club"):
        run("tables members")


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("tables ratings.csv", "import_dataset first"),
        ("tables demo", "Choose some films"),
        ("tables --items M1,M9", "'M9'"),
        ("tables --users 0", "1 or more"),
        ("evaluate", "too few ratings"),
        ("evaluate --methods pearson", "Unknown method"),
        ("evaluate --neighbors-used 5,ten", "whole numbers"),
        ("evaluate --neighbors-used 0", "1 or more"),
        ("evaluate --min-ratings -1", "0 or more"),
        ("evaluate --plot sweep.png", "needs --neighbors-used"),
        ("evaluate --neighbors-used 5 --plot sweep.doc", "must end in"),
        ("evaluate --neighbors-used 5 --plot nowhere/sweep.png", "no folder"),
    ],
)
def test_bad_input_names_its_cause(db, line, cause):
    with pytest.raises(CommandError, match=cause):
        run(line)


@pytest.mark.slow
def test_evaluate_compares_every_method_with_intervals(site):
    rows = json.loads(run("evaluate --json"))["results"]
    assert (rows[0]["split"], rows[-1]["split"]) == ("Newest ratings hidden", "Held-out users")
    methods = {"learned", "binary", "centered", "trending", "most liked"}
    assert {row["method"] for row in rows} == methods
    assert all(row["ndcg"]["low"] <= row["ndcg"]["value"] <= row["ndcg"]["high"] for row in rows)
    binary = next(row for row in rows if row["method"] == "binary")
    text = run("evaluate --methods binary")
    assert "calendar cut" in text.splitlines()[0] and "RMSE" not in text
    assert cells(text)[2][:2] == ["binary", f"{binary['ndcg']['value']:.3f}"]


@pytest.mark.slow
def test_evaluate_sweeps_and_plots(site, tmp_path):
    plot = tmp_path / "sweep.svg"
    text = run("evaluate --methods centered --neighbors-used 10,2 --min-ratings 5 --plot", plot)
    assert [line[:2] for line in cells(text)[2:4]] == [["centered,", "k=2"], ["centered,", "k=10"]]
    assert "Neighbourhood size" in plot.read_text()
