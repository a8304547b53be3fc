import shutil
import sqlite3
from contextlib import closing

import pytest

from movies.errors import InvalidInput
from movies.services.operations.backups import files
from tests.ops.load import Load

# Every row of every table, as Django reads it.
CONTENTS = """
import hashlib, json
from django.apps import apps

for model in apps.get_models(include_auto_created=True):
    rows = list(model._default_manager.order_by("pk").values_list())
    text = json.dumps(rows, sort_keys=True, default=str)
    print(model._meta.label, len(rows), hashlib.sha256(text.encode()).hexdigest())
"""
AWKWARD_ROWS = r"""
from django.contrib.auth.models import User
from movies.models import Movie
from movies.services.catalogue import films

Movie.objects.filter(pk=260).update(title="Tab\t \\N \\ 'é' \n 映画", aliases=["a\\b", '"q"'])
films.changed()
gone = User.objects.create_user("gone")
print(gone.pk)
gone.delete()
"""


def test_a_backup_made_under_load_brings_the_site_back(make_host, small_site, tmp_path):
    host = make_host(RECSITE_API_CALLS_PER_MINUTE="0").copy_of(small_site.host)
    serve = host.serve("--no-worker")
    backup = tmp_path / "site.sqlite3"
    with Load(small_site, [serve]) as load:
        acknowledged = set(load.possible.copy())
        host.run("backup", backup)
    assert load.refused == []
    assert [path.name for path in tmp_path.iterdir()] == [backup.name]
    assert backup.stat().st_mode & 0o077 == 0
    assert "already exists" in host.run("backup", backup, check=False).stderr
    assert "already running" in host.run("restore", backup, check=False).stderr
    serve.stop()
    database = host.data / "db.sqlite3"
    with closing(sqlite3.connect(database)) as other:
        other.execute("SELECT * FROM movies_site")
        assert "Stop it first" in host.run("restore", backup, check=False).stderr
    listing = host.run("recommend", "--user", 15).stdout

    database.write_bytes(b"ruined" * 1000)
    for folder in ("models", "cache"):
        shutil.rmtree(host.data / folder)
    assert host.run("recommend", "--user", 15, check=False).stderr.startswith("Database error")
    host.run("restore", backup)

    assert host.run("recommend", "--user", 15).stdout == listing
    with closing(sqlite3.connect(database)) as restored:
        rated = restored.execute(
            "SELECT username, movie_id FROM movies_rating JOIN movies_rater r ON r.id = rater_id"
            " JOIN auth_user u ON u.id = user_id"
        )
        assert set(rated) >= acknowledged != set()
    (kept,) = host.data.glob("before-restore-*.sqlite3")
    assert kept.read_bytes().startswith(b"ruined")


def test_a_site_moves_to_postgresql_row_for_row(make_host, small_site, postgresql, tmp_path):
    old = make_host().copy_of(small_site.host)
    deleted_id = int(old.python(AWKWARD_ROWS))
    backup = old.run("backup", tmp_path).stdout.strip()
    new = make_host(DATABASE_URL=postgresql.new_database())
    new.run("restore", backup)

    assert new.python(CONTENTS) == old.python(CONTENTS)
    assert new.run("recommend", "--user", 15).stdout == old.run("recommend", "--user", 15).stdout
    add = "from django.contrib.auth.models import User; print(User.objects.create_user('new').pk)"
    assert int(new.python(add)) > deleted_id
    assert "already holds a site" in new.run("restore", backup, check=False).stderr
    assert "pg_dump" in new.run("backup", tmp_path, check=False).stderr


def write_backup(path, migration):
    with closing(sqlite3.connect(path)) as backup, backup:
        backup.execute("CREATE TABLE django_migrations AS SELECT 'movies' app, ? name", [migration])
        backup.execute("CREATE TABLE movies_site AS SELECT zeroblob(50000)")
    return path.read_bytes()


@pytest.mark.parametrize(
    ("migration", "spoil", "cause"),
    [
        ("0001", lambda data: b"", "not a whole"),
        ("0001", lambda data: b"title,stars\n" * 100, "not a whole"),
        ("0001", lambda data: data[:20_000], "not a whole|damaged"),
        ("0001", lambda data: data[:20_000].ljust(len(data), b"\0"), "not a whole|damaged"),
        ("0002", lambda data: data, "later release"),
    ],
)
def test_a_bad_backup_is_refused(tmp_path, migration, spoil, cause):
    path = tmp_path / "what? #1.sqlite3"
    data = write_backup(path, migration)
    assert files.check(path, {("movies", migration)})
    path.write_bytes(spoil(data))
    with pytest.raises(InvalidInput, match=cause):
        files.check(path, {("movies", "0001")})
