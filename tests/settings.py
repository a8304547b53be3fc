"""The real settings, on a throw-away data folder. TEST_DATABASE_URL selects PostgreSQL."""

import atexit
import os
import shutil
import tempfile

# The outside sources that tests/sources/test_assumptions.py is to call in place of its stand-ins.
SOURCES = ("WIKIDATA_URL", "WIKIPEDIA_URL", "GROUPLENS_URL", "IMDB_URL", "TMDB_URL", "TMDB_KEY")
GIVEN_SOURCES = {name: value for name in SOURCES if (value := os.environ.get(f"RECSITE_{name}"))}
for name in [name for name in os.environ if name.startswith("RECSITE_") or name == "REDIS_URL"]:
    del os.environ[name]
os.environ["DATABASE_URL"] = os.environ.get("TEST_DATABASE_URL", "")
os.environ["RECSITE_DATA_DIR"] = folder = tempfile.mkdtemp(prefix="double-feature-")
atexit.register(shutil.rmtree, folder, ignore_errors=True)

from recsite.settings import *  # noqa: E402, F403
from recsite.settings import DATABASES  # noqa: E402

if not os.environ["DATABASE_URL"]:
    # A file, so that threads and the live server see it as they would in production.
    DATABASES["default"]["TEST"] = {"NAME": f"{folder}/test.sqlite3"}
    DATABASES["default"]["OPTIONS"]["init_command"] += "; PRAGMA synchronous=OFF"
PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
# These are no addresses, so a test that forgets its stand-in fails before it calls anything.
WIKIDATA_URL = WIKIPEDIA_URL = GROUPLENS_URL = IMDB_URL = "none"
