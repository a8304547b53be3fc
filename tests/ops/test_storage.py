"""The cache, and each host's copies of the models."""

import os
from pathlib import Path

import pytest
from django.core.cache import cache

from movies.models import Artifact, Chunk
from movies.services.base import caching, memo
from movies.services.builds import artifacts


@pytest.mark.parametrize(
    "spoil",
    [
        lambda entry: b"",
        lambda entry: "text",
        lambda entry: (entry[0], entry[1].replace(b"right", b"wrong")),
        lambda entry: (entry[0], entry[1][:-1]),
    ],
)
def test_a_changed_entry_is_only_a_miss(spoil):
    caching.put("key", "right")
    assert caching.get("key") == "right"
    cache.set("key", spoil(cache.get("key")))
    assert caching.get("key") is None
    assert caching.is_working()


@pytest.mark.parametrize("keep", [0, 5, 30, -1])
def test_a_truncated_cache_file_is_only_a_miss(keep):
    caching.put("key", "right")
    path = Path(cache._key_to_file("key"))
    path.write_bytes(path.read_bytes()[:keep])
    assert caching.get("key") is None
    caching.put("key", "again")
    assert caching.get("key") == "again"


def test_what_another_version_of_the_code_stored_is_never_loaded(monkeypatch):
    assert memo.AcrossProcesses("shape").get("revision", lambda: "old") == "old"
    assert memo.AcrossProcesses("shape").get("revision", lambda: "unused") == "old"
    monkeypatch.setattr(memo, "CODE_CHECKSUM", memo.CODE_CHECKSUM + 1)
    assert memo.AcrossProcesses("shape").get("revision", lambda: "new") == "new"


@pytest.fixture
def artifact(site, settings, tmp_path, monkeypatch):
    """One of the active models, as a new process on a new host meets it."""
    settings.DATA_DIR = tmp_path
    monkeypatch.setattr(artifacts, "_verified", {})
    monkeypatch.setattr(artifacts, "_failures", {})
    return Artifact.objects.get(method="binary")


def test_a_model_is_read_through_the_cache(artifact):
    path = Path(artifacts.local_file(artifact).path)
    right = path.read_bytes()
    path.unlink()
    Chunk.objects.all().delete()
    assert Path(artifacts.local_file(artifact).path).read_bytes() == right


def test_decay_that_leaves_the_seal_is_found_when_a_web_process_starts(artifact):
    path = Path(artifacts.local_file(artifact).path)
    right = path.read_bytes()
    path.write_bytes(right[::-1])
    os.utime(path, ns=(0, artifacts.SEAL_NANOSECONDS))
    artifacts._verified.clear()
    artifacts.local_file(artifact, thorough=True)
    assert path.read_bytes() == right


def test_a_failed_fetch_is_not_repeated_for_each_request(artifact, django_assert_num_queries):
    Chunk.objects.update(data=b"damaged")
    with pytest.raises(artifacts.Damaged):
        artifacts.local_file(artifact)
    with django_assert_num_queries(0), pytest.raises(artifacts.Damaged):
        artifacts.local_file(artifact)
