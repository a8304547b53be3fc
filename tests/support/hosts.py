"""One machine's installation, driven from outside through `manage.py`."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import httpx

from tests.support.processes import PROJECT, Process, free_port

OWN_VARIABLES = ("RECSITE_", "DATABASE_URL", "REDIS_URL", "DJANGO_", "CELERY_")


def submit(client, path, fields, **options):
    """Open a page and post a form to it, with the page's CSRF token."""
    token = re.search(r'csrfmiddlewaretoken" value="(\w+)', client.get(path).text)[1]
    return client.post(path, data={"csrfmiddlewaretoken": token, **fields}, **options)


class Serve(Process):
    url: str
    host: "Host"

    @property
    def admin_link(self):
        return re.search(r"http\S+/join/\S+", self.output)[0]

    def client(self, key=None):
        headers = {"Authorization": f"Bearer {key}"} if key else {}
        # No certificates to load: that takes longer than most requests.
        return httpx.Client(
            base_url=self.url, headers=headers, timeout=120, trust_env=False, verify=False
        )


class Host:
    """A folder and environment variables. As a context manager it stops what it started."""

    def __init__(self, folder, **variables):
        self.folder = Path(folder)
        self.folder.mkdir(parents=True, exist_ok=True)
        self.data = self.folder / "data"
        self.command = [sys.executable, str(PROJECT / "manage.py")]
        self.env = {k: v for k, v in os.environ.items() if not k.startswith(OWN_VARIABLES)}
        self.env |= {"RECSITE_DATA_DIR": str(self.data), "PYTHONUNBUFFERED": "1", **variables}
        self.env.pop("PYTHONDONTWRITEBYTECODE", None)  # or each process compiles the site again
        self.processes = []

    def __enter__(self):
        return self

    def __exit__(self, *error):
        for process in self.processes:
            process.popen.terminate()
        for process in self.processes:
            process.stop()

    def copy_of(self, other):
        """Start from the data folder of a host on which nothing is running."""
        shutil.copytree(other.data, self.data, dirs_exist_ok=True)
        return self

    def run(self, *arguments, check=True, **options):
        """Run a command to its end. Returns the CompletedProcess, with text output."""
        done = subprocess.run(
            [*self.command, *map(str, arguments)],
            **{"env": self.env, "cwd": self.folder, "timeout": 900, **options},
            capture_output=True,
            text=True,
        )
        assert done.returncode == 0 or not check, done.stdout + done.stderr
        return done

    def python(self, code):
        """Run code inside the site, and return what it prints."""
        return self.run("shell", "--no-imports", "-c", code).stdout.strip()

    def api_key(self, user, *options):
        return self.run("create_api_key", "--user", user, "--create", *options).stdout.strip()

    def start(self, *arguments, kind=Process, **options):
        """Start a command in the background."""
        log = self.folder / f"{len(self.processes)}-{arguments[0]}.log"
        process = kind([*self.command, *arguments], log, env=self.env, cwd=self.folder, **options)
        self.processes.append(process)
        return process

    def serve(self, *arguments, port=None, **options):
        """Start the web server and a worker, and wait until the site answers."""
        port = port or free_port()
        serve = self.start(
            "serve", "--port", port, "--web-processes", 1, *arguments, kind=Serve, **options
        )
        serve.url, serve.host = f"http://127.0.0.1:{port}", self
        serve.wait_for(lambda: "Ctrl-C" in serve.output, "the site was ready")
        return serve

    def worker(self, *arguments, **options):
        """Start a Celery worker alone, and wait until it takes jobs."""
        worker = self.start("worker", *arguments, **options)
        worker.wait_for(lambda: "ready for jobs" in worker.output, "the worker was ready")
        return worker
