"""The one folder that holds a host's local state."""

import os
import secrets
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from django.core.exceptions import ImproperlyConfigured
from django.core.management import CommandError

PROJECT = Path(__file__).resolve().parent.parent
IN_CHECKOUT = (PROJECT / "manage.py").exists()
DATABASE = "db.sqlite3"
METRICS = "metrics"


def locate(chosen: str) -> Path:
    """Return the folder that RECSITE_DATA_DIR names or, if that is empty, the usual one."""
    if chosen:
        return Path(chosen).expanduser().resolve()
    if IN_CHECKOUT:
        return PROJECT / "data"
    from platformdirs import user_data_path

    return user_data_path("double-feature", appauthor=False)


def prepare(chosen: str) -> Path:
    """Return the data folder, which is made if it is missing."""
    folder = locate(chosen)
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        if not os.access(folder, os.W_OK):
            raise PermissionError("it is not writable")
        (folder / METRICS).mkdir(exist_ok=True)
    except OSError as error:
        raise ImproperlyConfigured(f"cannot use the data folder {folder}: {error}") from error
    return folder


def reset_metrics(folder: Path) -> None:
    """Delete the counts of earlier web processes, whose files would otherwise pile up."""
    for path in (folder / METRICS).glob("*.db"):
        path.unlink()


def last_address(folder: Path) -> str:
    """Return the address at which `serve` last ran this site."""
    path = folder / "address"
    return path.read_text() if path.exists() else "http://127.0.0.1:8000"


def note_address(folder: Path, url: str) -> None:
    (folder / "address").write_text(url)


def secret_key(folder: Path) -> str:
    """Return the key that is kept in the folder, and make one first if there is none."""
    path = folder / "secret_key"
    try:
        if not path.exists():
            from filelock import FileLock

            # Processes that start together must agree on one key, and read it whole.
            with FileLock(folder / "secret_key.lock"):
                if not path.exists():
                    write_secret_key(folder, secrets.token_urlsafe(50))
        return path.read_text().strip()
    except OSError as error:
        raise ImproperlyConfigured(f"cannot use {path}: {error}") from error


def write_secret_key(folder: Path, key: str) -> None:
    with tempfile.NamedTemporaryFile("w", dir=folder, delete=False) as draft:
        draft.write(key)
        draft.flush()
        os.fsync(draft.fileno())
    Path(draft.name).replace(folder / "secret_key")


@contextmanager
def lock(folder: Path) -> Iterator[None]:
    """Keep a second `serve` or `restore` out of the folder, until this process ends in any way."""
    from filelock import FileLock, Timeout

    try:
        held = FileLock(folder / "serve.lock").acquire(timeout=1)
    except Timeout:
        raise CommandError(
            f"The site in {folder} is already running. Stop it, or set another RECSITE_DATA_DIR."
        ) from None
    with held:
        yield
