from argparse import ArgumentParser

from django.conf import settings
from django.core.management import CommandError
from django.db import connection

from movies.management.supervised import SupervisedCommand, between
from movies.services.accounts import invitations
from movies.services.operations import first_start
from recommender.threads import thread_count
from recsite import checks, children, data_folder
from recsite.network import Listener
from recsite.supervisor import Supervisor


class Command(SupervisedCommand):
    help = "Run the site: a web server and a Celery worker, with the demo data on the first start."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument(
            "--host", default="127.0.0.1", help="the address to listen on; 0.0.0.0 for all"
        )
        parser.add_argument("--port", type=between(1, 65535), default=8000)
        parser.add_argument("--no-demo", action="store_true", help="leave an empty site empty")
        parser.add_argument("--no-worker", action="store_true", help="run only the web server")
        parser.add_argument(
            "--web-processes",
            type=between(1, 64),
            default=min(thread_count(), 4),
            help="default: one a core, up to 4",
        )
        super().add_arguments(parser)

    def handle(
        self,
        *,
        host: str,
        port: int,
        no_demo: bool,
        no_worker: bool,
        web_processes: int,
        jobs: int,
        **options: object,
    ) -> None:
        with Supervisor() as supervisor, data_folder.lock(settings.DATA_DIR):
            listener = self.claim(host, port)
            listener.tell_children()
            settings.ON_NETWORK |= not listener.ip.is_loopback
            self.check(tags=[checks.TAG])
            url = settings.PUBLIC_URL or listener.url(listener.names()[0])
            self.prepare(supervisor, demo=not (no_demo or settings.API_ONLY))
            self.claim(host, port)  # again: a first build can take minutes
            admin_path = invitations.for_first_admin()
            needs_setup = first_start.needs_setup()
            connection.close()

            data_folder.note_address(settings.DATA_DIR, url)
            data_folder.reset_metrics(settings.DATA_DIR)
            self.let_children_log()
            supervisor.keep("web server", children.web, str(listener.ip), port, web_processes)
            if not no_worker:
                supervisor.keep("worker", children.worker, jobs)
            if not supervisor.wait_for(listener.is_answering):
                raise CommandError("The site could not start. The cause is above.")
            self.announce(listener, url, admin_path, needs_setup)
            supervisor.watch()

    def claim(self, host: str, port: int) -> Listener:
        try:
            return Listener.check(host, port)
        except (OSError, UnicodeError) as error:
            raise CommandError(
                f"Cannot listen on {host!r}, port {port}: {error}. Choose another --host or --port."
            ) from error

    def prepare(self, supervisor: Supervisor, demo: bool) -> None:
        if not first_start.agree_on_secret_key():
            self.stderr.write(
                "This host's secret key is not the one last used with this database. Give every"
                " host the same RECSITE_SECRET_KEY, or members will keep being logged out."
            )
        if demo and first_start.needs_demo():
            self.say("Loading the demo data and building the first model.")
            command = ["import_dataset", "demo"]
        elif first_start.needs_model():
            self.say("Building the model.")
            command = ["rebuild"]
        else:
            return
        self.stdout.flush()
        if not supervisor.run("first build", children.command, command):
            self.stderr.write("That failed. The site starts without it.")

    def announce(
        self, listener: Listener, url: str, admin_path: str | None, needs_setup: bool
    ) -> None:
        self.say()
        self.say(f"Double Feature is running at {url}/{'api/docs/' if settings.API_ONLY else ''}")
        if settings.PUBLIC_URL:
            self.say(f"It listens on {listener.url(listener.names()[0])}/")
        elif not listener.ip.is_loopback:
            for name in listener.names()[1:]:
                self.say(f"                     and at {listener.url(name)}/")
        if not listener.ip.is_loopback and not url.startswith("https"):
            self.say("This is plain HTTP: anyone on the network can read passwords and ratings.")
            self.say("That suits a home network. For the internet, see docs/deployment.md.")
        if admin_path:
            self.say(f"To become its admin, open this link. It works once: {url}{admin_path}")
        if needs_setup:
            self.say(f"For this year's films, with people and plots, the admin opens {url}/setup/")
        self.say("Press Ctrl-C to stop.")
        self.stdout.flush()
