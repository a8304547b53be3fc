"""The migrations that change stored rows, on rows that are added to the site of 0.1.0."""

import json
import lzma
import sqlite3
from contextlib import closing
from pathlib import Path

SITE = Path(__file__).parent / "releases" / "0.1.0" / "site.sqlite3.xz"
# Rows 1 to 3 of the stored import are Pulp Fiction (296), Forrest Gump and a film that is missing.
BEFORE = """
UPDATE movies_importrow SET match_reason = 'Your choice.', rejected = '[47]' WHERE number = 1;
UPDATE movies_importrow SET rejected = '[50, 999999]' WHERE number = 3;
INSERT INTO movies_genre (id, name) VALUES (900, 'comedy');
INSERT INTO movies_movie_genres (movie_id, genre_id) VALUES (1, 900), (260, 900);
INSERT OR IGNORE INTO movies_genre (name) VALUES ('IMAX');
INSERT INTO movies_movie_genres (movie_id, genre_id)
    SELECT 260, id FROM movies_genre WHERE name = 'IMAX';
UPDATE movies_movie SET tags = '["space"]' WHERE id = 260;
"""
GENRES = """
SELECT name FROM movies_genre JOIN movies_movie_genres ON genre_id = movies_genre.id
WHERE movie_id = 260 ORDER BY name
"""


def test_genres_are_tidied_and_corrections_are_remembered(make_host):
    host = make_host()
    host.data.mkdir()
    (host.data / "db.sqlite3").write_bytes(lzma.decompress(SITE.read_bytes()))
    with closing(sqlite3.connect(host.data / "db.sqlite3")) as database:
        database.executescript(BEFORE)
    host.run("migrate", "--skip-checks")

    with closing(sqlite3.connect(host.data / "db.sqlite3")) as database:
        genres = [name for (name,) in database.execute(GENRES)]
        (tags,) = database.execute("SELECT tags FROM movies_movie WHERE id = 260").fetchone()
        names = {name for (name,) in database.execute("SELECT name FROM movies_genre")}
        choices = set(
            database.execute("SELECT title, year, movie_id, is_the_film FROM movies_importchoice")
        )
    assert genres == ["Action", "Adventure", "Comedy", "Sci-Fi"]
    assert json.loads(tags) == ["space", "imax"]
    assert names.isdisjoint(["IMAX", "comedy"])
    assert choices == {
        ("Pulp Fiction", 1994, 296, True),
        ("Pulp Fiction", 1994, 47, False),
        ("A Film That Is Not Here", 2023, 50, False),
    }
