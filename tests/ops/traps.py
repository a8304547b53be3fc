"""Loaded into a real worker, so that a fault strikes at an exact point of a rebuild.

A test writes "ACTION POINT" to the file `trap` in the data folder. The worker renames that file to
`sprung` when it gets there, and whatever lasts goes on until the test deletes `sprung`.
"""

import os
import resource
import signal
import threading
import time

from django.conf import settings

import recommender
from movies.services.builds import artifacts, training_data, versions

TRAP, SPRUNG = settings.DATA_DIR / "trap", settings.DATA_DIR / "sprung"


def kill():
    os.kill(os.getpid(), signal.SIGKILL)


def hold():
    while SPRUNG.exists():
        time.sleep(0.05)


def fill():
    """No file can be written past its first kilobytes. The log is shorter than that."""
    before = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (16_000, before[1]))

    def free():
        hold()
        resource.setrlimit(resource.RLIMIT_FSIZE, before)

    threading.Thread(target=free).start()


def lay(point, module, name, when=lambda **options: True):
    real = getattr(module, name)

    def trapped(*arguments, **options):
        action, _, where = (TRAP.read_text() if TRAP.exists() else "").partition(" ")
        if where == point and when(**options):
            TRAP.rename(SPRUNG)
            {"kill": kill, "hold": hold, "fill": fill}[action]()
        return real(*arguments, **options)

    setattr(module, name, trapped)


lay("reading", training_data, "read")
lay("training", recommender, "train_all")
lay("saving", recommender, "save")
lay("storing", artifacts, "_put_in_place")
lay("activating", versions, "activate")
lay("pruning", versions, "prune", when=lambda before=None: before)
