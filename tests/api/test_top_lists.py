import csv
import json
from datetime import timedelta
from functools import cache
from io import StringIO

import pytest
from django.core.management import CommandError, call_command
from django.db.models import F
from django.utils import timezone

from movies.models import Job, JobPart, ModelVersion, Site
from movies.services.jobs import parts, runner
from movies.services.lists import recommending
from movies.services.lists.queries import Query
from movies.services.ratings import raters, ratings, tastes
from movies.services.top_lists import files
from movies.services.top_lists import job as top_lists_job
from tests.api import shop
from tests.api.client import ids, items
from tests.support import sample


def top_lists(*arguments):
    call_command("top_lists", *map(str, arguments), stdout=StringIO(), stderr=StringIO())


def download(api, job):
    runner.run(job["id"])
    response = api.send("GET", api.get(job["url"])["file"])
    content = b"".join(response.streaming_content)
    assert len(content) == int(response["Content-Length"])
    return content.decode()


def test_the_command_writes_everyone_s_own_list_with_no_worker(transactional_db, fan, tmp_path):
    top_lists(tmp_path / "top.jsonl", "-n", 3)
    lines = [json.loads(line) for line in (tmp_path / "top.jsonl").read_text().splitlines()]
    lists = {(it["dataset"], it["user"]): [pick["movie"] for pick in it["results"]] for it in lines}
    assert len(lists) == len(lines) == files.TopListsRequest().raters().count() > 150
    assert lists["members", "member"] == ids(fan.get("me/recommendations/?n=3"))
    expected = recommending.recommend(tastes.of(raters.find("320")), Query(3)).entries
    assert lists["sample", "320"] == [entry.film.id for entry in expected]
    assert [path.name for path in tmp_path.iterdir()] == ["top.jsonl"]


def test_names_stay_text_in_a_csv_file(transactional_db, site, make_member, tmp_path):
    make_member("+1+cmd")
    top_lists(tmp_path / "top.CSV", "-n", 2, "--dataset", "members")
    rows = list(csv.DictReader((tmp_path / "top.CSV").read_text().splitlines()))
    assert [(row["user"], row["rank"]) for row in rows] == [("'+1+cmd", "1"), ("'+1+cmd", "2")]
    assert rows[0]["title"] and float(rows[0]["score"]) and rows[0]["stars"] == ""


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["top.txt"], ".csv or .jsonl"),
        (["nowhere/top.csv"], "no folder"),
        (["top.csv", "-n", 0], "n must be"),
        (["top.csv", "--method", "magic"], "Unknown method"),
        (["top.csv", "--dataset", "nope"], "members, sample, service"),
    ],
)
def test_a_bad_order_leaves_an_old_file_alone(site, tmp_path, monkeypatch, arguments, cause):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "top.csv").write_text("old")
    with pytest.raises(CommandError, match=cause):
        top_lists(*arguments)
    assert [path.read_text() for path in tmp_path.iterdir()] == ["old"]


def test_without_a_model_the_order_is_refused_at_once(service):
    assert "No model" in service.post("top-lists/", {}, status=409)["detail"]


def test_a_service_gets_only_its_own_users_in_its_own_ids(transactional_db, service, make_member):
    make_member("member")
    shop.stock(service)
    sample.rebuild()
    job = service.post("top-lists/", {"n": 4}, status=202)
    lines = [json.loads(line) for line in download(service, job).splitlines()]
    assert sorted(line["user"] for line in lines) == sorted(f"u{n}" for n in range(60))
    assert items(lines[0]) == items(service.get("service/recommendations/?user=u0&n=4"))
    text = download(service, service.post("top-lists/", {"n": 1, "format": "csv"}))
    assert text.startswith("user,rank,item,score,stars\r\nu0,1,space/")


def test_a_service_cannot_order_or_read_a_file_with_members(admin, service):
    for dataset in ("members", "sample"):
        service.post("top-lists/", {"dataset": dataset}, status=403)
    service.post("top-lists/", {"dataset": ""}, status=400)
    job = admin.post("top-lists/", {})
    service.get(job["url"], status=404)
    service.get(f"{job['url']}file/", status=404)
    service.post(f"{job['url']}cancel/", status=404)
    assert admin.post(f"{job['url']}cancel/")["state"] == "cancelled"
    admin.get(f"{job['url']}file/", status=409)


def test_a_file_is_finished_though_its_model_is_deleted(transactional_db, admin, monkeypatch):
    def delete_a_user(job_id):
        ratings.delete_raters([raters.find("320").pk])
        Site.change(erasures=F("erasures") + 1)
        sample.rebuild()
        assert not ModelVersion.objects.filter(pk=first_version).exists()

    first_version = Site.load().active_version_id
    monkeypatch.setattr(parts, "_invite_workers", cache(delete_a_user))
    lines = download(admin, admin.post("top-lists/", {"n": 1})).splitlines()
    assert len(lines) == files.TopListsRequest().raters().count()


def test_lost_and_repeated_parts_leave_the_file_the_same(transactional_db, admin, monkeypatch):
    plain = download(admin, admin.post("top-lists/", {"n": 2}))

    def unreliable_workers(job_id):
        """One takes a part and is lost; another makes a part, and a third makes it again."""
        soon = timezone.now() + timedelta(seconds=0.3)
        JobPart.objects.filter(job=job_id, number=1).update(lease_until=soon)
        parts.make_next(job_id)

    def overtaken(part, check):
        if (part.number, part.attempts) == (0, 0):
            JobPart.objects.filter(pk=part.pk).update(lease_until=None)
            parts.make_next(part.job_id)
        return make_part(part, check)

    make_part = top_lists_job.make_part
    monkeypatch.setattr(top_lists_job, "make_part", overtaken)
    monkeypatch.setattr(parts, "_invite_workers", unreliable_workers)
    assert download(admin, admin.post("top-lists/", {"n": 2})) == plain
    last = Job.objects.filter(kind=files.KIND).first()
    assert [part.attempts for part in last.parts.order_by("number")[:3]] == [2, 1, 1]

    Job.objects.update(finished_at=timezone.now() - files.KEEP_FOR)
    files.forget_old()
    assert not JobPart.objects.exists() and not files.visible().exists()
