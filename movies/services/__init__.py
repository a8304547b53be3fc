"""All that the site does. Pages, the API, the admin and the commands only call this.

Each package owns one subject, and imports only those below it in the list in pyproject.toml. Start
at `catalogue`, `ratings` and `lists`. docs/architecture.md has the map.
"""
