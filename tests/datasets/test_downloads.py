import gzip
import hashlib
import ssl
import subprocess
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest
from django.core.management import CommandError

from movies.models import Movie
from tests.datasets.samples import MOVIELENS, MOVIELENS_RATINGS, MOVIES, film, run, stars, zipped

pytestmark = pytest.mark.django_db

ARCHIVE = zipped(MOVIELENS, "ml-32m/")
SUM = hashlib.md5(ARCHIVE).hexdigest()
BASICS = """\
tconst|titleType|primaryTitle|originalTitle|isAdult|startYear|endYear|runtimeMinutes|genres
tt0113277|movie|Heat|Heat|0|1995|~|170|Action,Crime,Drama
tt6751668|movie|Parasite|Gisaengchung|0|2019|~|132|Drama,Family
tt0000002|movie|"Quoted (Or Not)|"Quoted (Or Not)|0|~|~|~|~
tt0000003|movie|Seldom Seen|Seldom Seen|0|2024|~|90|Drama
tt0000004|tvEpisode|Pilot|Pilot|0|2020|~|45|Drama
tt0000005|movie|For Adults|For Adults|1|2020|~|45|Adult
"""
VOTES = """tconst|averageRating|numVotes
tt0113277|8.3|700000
tt6751668|8.5|950000
tt0000002|6.0|1000
tt0000003|7.0|999
tt0000004|9.0|50000
tt0000005|5.0|5000
"""


def tsv(text):
    return gzip.compress(text.replace("|", "\t").replace("~", "\\N").encode())


@pytest.mark.parametrize(
    "checksum", [f"{SUM}  ml-32m.zip\n", f"MD5 (ml-32m.zip) = {SUM}\n"], ids=["gnu", "bsd"]
)
def test_a_name_is_downloaded_and_verified(outside, settings, checksum):
    outside.answers = {"/ml-32m.zip": ARCHIVE, "/ml-32m.zip.md5": checksum.encode()}
    run("ml-32m")
    assert stars("ml-32m") == MOVIELENS_RATINGS
    assert not list((settings.DATA_DIR / "importing").iterdir())


@pytest.mark.parametrize(
    ("answers", "cause"),
    [
        ({"/ml-32m.zip": ARCHIVE + b"x"}, "does not match its checksum"),
        ({"/ml-32m.zip.md5": b"<html>Log in to this Wi-Fi</html>"}, "holds no checksum"),
        ({"/ml-32m.zip": lambda r: r.reply(b"", 503)}, "status 503"),
        ({"/ml-32m.zip": lambda r: r.reply(b"PK", 200, {"Content-Length": 99})}, "broke off"),
        ({"/ml-32m.zip": lambda r: r.reply(b"PK", 200, {"Content-Length": 2**40})}, "limit"),
    ],
)
def test_a_bad_download_is_not_used(outside, answers, cause):
    outside.answers = {"/ml-32m.zip": ARCHIVE, "/ml-32m.zip.md5": SUM.encode()} | answers
    with pytest.raises(CommandError, match=cause):
        run("ml-32m")
    assert not Movie.objects.exists()


@pytest.mark.parametrize("name", ["ml-1m", "imdb"])
def test_offline(outside, name):
    outside.stop()
    with pytest.raises(CommandError, match=r"Cannot reach 127.0.0.1 .* offline\? You can fetch"):
        run(name)


def test_imdb_adds_films_above_the_threshold_and_catches_up(outside, load):
    load({"movies.csv": MOVIES})
    outside.answers = {"/title.basics.tsv.gz": tsv(BASICS), "/title.ratings.tsv.gz": tsv(VOTES)}
    assert "3 films (2 new to the catalogue)" in run("imdb")
    heat, parasite = film("imdb:tt0113277"), film("imdb:tt6751668")
    assert (heat.pk, heat.runtime, heat.public_votes, heat.genres.count()) == (6, 170, 700_000, 2)
    assert (str(parasite), parasite.aliases) == ("Parasite (2019)", ["Gisaengchung"])
    assert [genre.name for genre in parasite.genres.all()] == ["Children", "Drama"]
    assert str(film("imdb:tt0000002")) == '"Quoted (Or Not)'

    later = VOTES.replace("|999", "|1001").replace("8.5|950000", "8.4|960000")
    outside.answers["/title.ratings.tsv.gz"] = tsv(later)
    assert "4 films (1 new to the catalogue)" in run("imdb")
    parasite.refresh_from_db()
    assert (parasite.public_votes, parasite.public_score) == (960_000, 8.4)


def test_imdb_names_a_film_that_was_known_only_by_its_number(load):
    load("user,imdb_id,rating\nann,113277,4.5\n", folder="bare")
    load({"title.basics.tsv.gz": tsv(BASICS), "title.ratings.tsv.gz": tsv(VOTES)})
    assert stars() == {("ann", "Heat"): 4.5}


def test_imdbs_files_from_a_folder(load):
    files = {"title.basics.tsv.gz": tsv(BASICS), "title.ratings.tsv.gz": tsv(VOTES)}
    load(files, "--min-votes", 900_000)
    assert Movie.objects.get().title == "Parasite"


@pytest.mark.parametrize(
    ("basics", "cause"),
    [(tsv(BASICS)[:-8], "damaged"), (tsv(BASICS.replace("genres", "kinds")), "IMDb's columns")],
)
def test_imdb_files_that_are_cut_short_or_changed(load, basics, cause):
    with pytest.raises(CommandError, match=cause):
        load({"title.basics.tsv.gz": basics, "title.ratings.tsv.gz": tsv(VOTES)})
    assert not Movie.objects.exists()


def test_a_bad_certificate_is_not_called_being_offline(settings, tmp_path):
    key, certificate = tmp_path / "key.pem", tmp_path / "certificate.pem"
    options = "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=test"
    command = ["openssl", *options.split(), "-keyout", key, "-out", certificate]
    subprocess.run(command, check=True, capture_output=True)
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(certificate, key)
    with HTTPServer(("127.0.0.1", 0), BaseHTTPRequestHandler) as server:
        server.socket = context.wrap_socket(server.socket, server_side=True)
        threading.Thread(target=server.handle_request, daemon=True).start()
        settings.GROUPLENS_URL = f"https://127.0.0.1:{server.server_port}"
        with pytest.raises(CommandError, match="its certificate cannot be trusted"):
            run("ml-1m")


def test_pages_credit_imdb_while_its_figures_are_in_the_catalogue(load, client):
    load({"movies.csv": MOVIES})
    assert "courtesy of IMDb" not in client.get("/films/").text
    load({"title.basics.tsv.gz": tsv(BASICS), "title.ratings.tsv.gz": tsv(VOTES)})
    run("--remove", "imdb")
    assert "Information courtesy of IMDb" in client.get("/films/").text
