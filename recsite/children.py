"""What runs in each process that `serve` and `worker` start. Each imports only what it needs."""

import os
import signal
import sys
import warnings
from collections.abc import Callable

from recsite.supervisor import end_with_parent

WEB_THREADS = 8


def web(address: str, port: int, processes: int) -> None:
    from granian import Granian
    from granian.constants import Interfaces
    from granian.log import LogLevels

    # Each web process is one of several, and a list is too small a job to spread over cores.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    Granian(
        "recsite.wsgi:application",
        address=address,
        port=port,
        interface=Interfaces.WSGI,
        workers=processes,
        blocking_threads=WEB_THREADS,
        blocking_threads_idle_timeout=600,  # a thread keeps its database connection
        backpressure_timeout=10_000,
        respawn_failed_workers=True,
        respawn_interval=0,
        workers_kill_timeout=4,
        log_level=LogLevels.error,
    ).serve(target_loader=_application, wrap_loader=False)


def _application() -> Callable[..., object]:
    end_with_parent()
    from recsite.wsgi import application

    return application


def worker(threads: int) -> None:
    from recsite.celery import app

    os.environ["CELERY_SKIP_CHECKS"] = "1"  # they would load every page
    # Containers often run as root. Messages here are JSON, which cannot carry code.
    warnings.filterwarnings("ignore", "You're running the worker with superuser privileges")
    warnings.filterwarnings("ignore", r"\s*In Celery 5.1 we introduced")  # on each lost connection
    chatter = ["--without-gossip", "--without-mingle", "--without-heartbeat"]
    app.start(["--quiet", "worker", f"--concurrency={threads}", *chatter])


def command(arguments: list[str]) -> None:
    """Run a management command here, so that the memory it uses goes back afterwards."""
    import django
    from django.core.management import execute_from_command_line

    django.setup()
    from movies.services.jobs import runner

    signal.signal(signal.SIGTERM, lambda *_: runner.hand_back_and_exit())
    execute_from_command_line([sys.argv[0], *arguments])
