"""Work that runs in the background. A job is a row, and a Celery message only wakes a worker.

Start at `queue`, which asks for jobs and follows them. `runner` runs one under one of the `leases`,
and `parts` shares one out among all workers.
"""
