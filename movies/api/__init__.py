"""The JSON API. Start at `endpoint`, which shows how an operation is declared, and at `urls`."""
