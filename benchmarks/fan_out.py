"""Every user's top N as a file: two workers against one, each held to a core of its own.

The hosts share PostgreSQL and Redis, and no disk. Those servers run on the workers' cores too.
"""

import os
import tempfile
from collections.abc import Iterable
from functools import partial
from pathlib import Path

from benchmarks.report import Row, duration, table
from tests.support.hosts import Host
from tests.support.servers import PostgreSQL, Redis

ROUNDS = 2
# Copies of the demo's 671 users, so that the model is real and the job takes long enough to time.
COPIES = {True: 5, False: 20}
# Timed inside the site: a command's start and the copy to disk do not depend on the workers.
TIMED = """
import time
from movies.services.top_lists import files
job = files.request(files.TopListsRequest(n=10))
while job.is_live:  # not jobs.wait, which may join in as a third worker
    time.sleep(0.5)
    job.refresh_from_db()
assert job.state == "succeeded", job.error
print(job.result["users"], (job.finished_at - job.started_at).total_seconds())
"""
MULTIPLY = """
from movies.services.base import sql
sql.execute_many(
    "WITH copy AS (INSERT INTO movies_rater (dataset_id, key, method)"
    " SELECT dataset_id, key || '+' || %s, '' FROM movies_rater WHERE strpos(key, '+') = 0"
    " RETURNING id, key)"
    " INSERT INTO movies_rating (rater_id, movie_id, half_stars, rated_at)"
    " SELECT copy.id, movie_id, half_stars, rated_at FROM copy"
    " JOIN movies_rater r ON r.key = split_part(copy.key, '+', 1)"
    " JOIN movies_rating ON rater_id = r.id",
    [[str(number)] for number in range(1, {copies})],
)
sql.execute_many("ANALYZE", [[]])
"""


def run(quick: bool) -> Iterable[Row]:
    cores = sorted(os.sched_getaffinity(0))[:2]
    if len(cores) < 2:
        return
    with tempfile.TemporaryDirectory() as folder, PostgreSQL() as database, Redis() as redis:
        host = partial(Host, DATABASE_URL=database.url(), REDIS_URL=redis.url)
        with (
            host(Path(folder, "office")) as office,
            host(Path(folder, "first")) as first,
            host(Path(folder, "second")) as second,
        ):
            office.run("import_dataset", "demo")
            office.python(MULTIPLY.format(copies=COPIES[quick]))
            seconds = []
            for worker, core in zip((first, second), cores, strict=True):
                worker.worker("--jobs", 1, preexec_fn=partial(os.sched_setaffinity, 0, {core}))
                rounds = [office.python(TIMED).split() for _ in range(ROUNDS)]
                seconds.append(min(float(taken) for _, taken in rounds))
    one, two = seconds
    yield Row(
        f"Top 10 for {int(rounds[0][0]):,} users, two one-core workers",
        duration(two),
        f"one worker: {duration(one)}",
        f"{one / two:.2f}x",
    )


if __name__ == "__main__":
    print(table(run(quick=False)))
