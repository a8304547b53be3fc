import json
import re

import pytest
from django.core.management import CommandError, call_command

from movies.models import Import, Rater
from movies.services.ratings import raters
from tests.imports.files import letterboxd, text
from tests.imports.steps import account, stars

RATINGS = letterboxd(("2024-01-01", "Heat", 1995, 4), ("2024-01-01", "Barbie", 2023, 3))


@pytest.fixture
def run(ann, tmp_path, capsys):
    def run(data, *flags):
        (path := tmp_path / "ratings.csv").write_bytes(data)
        call_command("import_ratings", str(path), "--user", "ann", *flags)
        return capsys.readouterr().out

    return run


def test_a_dry_run_prints_every_row_and_stores_nothing(ann, run):
    heat, barbie = json.loads(run(RATINGS, "--dry-run", "--json"))["rows"]
    assert heat == {
        "title": "Heat",
        "year": 1995,
        "kind": "rating",
        "status": "matched",
        "movie": 6,
        "stars": 4,
        "reason": "Same title and year.",
    }
    assert (barbie["status"], barbie["movie"]) == ("unmatched", None)
    assert not stars(ann)
    assert not Import.objects.exists()


def test_an_import_says_how_to_undo_it(ann, run):
    said = run(RATINGS)
    assert "1 matched, 0 ambiguous, 1 unmatched, 0 skipped" in said
    assert stars(ann) == {6: 4}
    call_command("import_ratings", "--user", "ann", *re.search(r"--undo \d+", said)[0].split())
    assert not stars(ann)


def test_an_older_rating_is_reported_and_needs_overwrite(ann, run):
    run(RATINGS)
    older = letterboxd(("2020-01-01", "Heat", 1995, 1))
    assert "Your 4 stars stay" in run(older)
    assert "Replaces your 4 stars with 1" in run(older, "--overwrite")
    assert stars(ann) == {6: 1}


def test_a_question_names_its_option(ann, run):
    with pytest.raises(CommandError, match=r"What scale.*--scale"):
        run(text("Title,Rating", "Heat,4"))
    run(text("Title,Rating", "Heat,4"), "--scale", "10")
    assert stars(ann) == {6: 2}


def test_a_missing_file_or_member_is_one_line(ann, tmp_path):
    with pytest.raises(CommandError, match="No such file"):
        call_command("import_ratings", str(tmp_path / "none.csv"), "--user", "ann")
    with pytest.raises(CommandError, match="no member"):
        call_command("export_ratings", "--user", "zed")


def test_only_members_are_named(ann, run):
    service = raters.active_dataset("service")
    Rater.objects.bulk_create(Rater(dataset=service, key=key) for key in ("ann", "320"))
    run(RATINGS)
    assert stars(ann) == {6: 4}
    with pytest.raises(CommandError, match="no member '320'"):
        call_command("export_ratings", "--user", "320")


def test_export_to_a_file_or_standard_output(ann, run, make_member, tmp_path, capsys):
    run(RATINGS)
    call_command("export_ratings", "--user", "ann", "--format", "json")
    assert json.loads(capsys.readouterr().out)["ratings"][0]["title"] == "Heat"
    bob, path = make_member("bob"), str(tmp_path / "ann.csv")
    call_command("export_ratings", path, "--user", "ann")
    call_command("import_ratings", path, "--user", "bob")
    assert account(bob) == account(ann)
