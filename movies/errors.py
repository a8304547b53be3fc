"""Errors whose message is written for the person who caused them.

Services raise these. Pages, the API and commands turn them into a 4xx answer or one line.
"""


class UserError(Exception):
    status = 400
    code = "invalid"


class InvalidInput(UserError):
    """A value, file or request that cannot be used as it is."""


class InvalidFields(InvalidInput):
    """Input with named faults, which each interface words in its own way."""

    def __init__(self, problems: dict[str, str]) -> None:
        super().__init__(" ".join(f"{name}: {problem}" for name, problem in problems.items()))
        self.problems = problems


class Forbidden(UserError):
    """Something that this account or key may not do."""

    status = 403
    code = "permission_denied"


class NotFound(UserError):
    status = 404
    code = "not_found"


class Conflict(UserError):
    """A sound request that the site's present state rules out."""

    status = 409
    code = "conflict"


class TooMany(UserError):
    status = 429
    code = "throttled"

    def __init__(self, message: str, retry_seconds: int) -> None:
        super().__init__(message)
        self.retry_seconds = retry_seconds
