from django.db import connection

from movies.management.supervised import SupervisedCommand
from recsite import checks, children
from recsite.supervisor import Supervisor


class Command(SupervisedCommand):
    help = "Run a Celery worker without a web server, and start it again if it ends."

    def handle(self, jobs: int, **options: object) -> None:
        self.check(tags=[checks.TAG])
        self.let_children_log()
        connection.close()
        with Supervisor() as supervisor:
            supervisor.keep("worker", children.worker, jobs)
            supervisor.watch()
