"""One log, on standard error, for the site and its libraries."""

import logging
import re
from collections.abc import Callable
from typing import ParamSpec

Arguments = ParamSpec("Arguments")

# Feeds, movie nights, invitations and password resets are opened by a secret token.
_TOKEN = re.compile(
    r"""
    (?:(?<=/feeds/)|(?<=/nights/)|(?<=/join/)) [\w-]{20,}  # in its address
    | \b [0-9a-z]{1,13} - [0-9a-f]{32} \b                  # a password reset's, anywhere
    | (?<![\w-]) (?=[\w-]*[A-Z]) (?=[\w-]*[a-z]) (?=[\w-]*[0-9]) [\w-]{22,}  # any random word
    """,
    re.VERBOSE,
)


class _Record(logging.LogRecord):
    def getMessage(self) -> str:
        return _TOKEN.sub("...", super().getMessage())


def _hiding_tracebacks_tokens(make: Callable[Arguments, _Record]) -> Callable[Arguments, _Record]:
    def make_record(*args: Arguments.args, **kwargs: Arguments.kwargs) -> _Record:
        record = make(*args, **kwargs)
        if record.exc_info:
            # Handlers print this text, where it is set, in place of formatting the error again.
            traceback = logging.Formatter().formatException(record.exc_info)
            record.exc_text = _TOKEN.sub("...", traceback)
        return record

    return make_record


class _Hosts(logging.Filter):
    def filter(self, record: logging.LogRecord) -> bool:
        text = record.getMessage().replace("ALLOWED_HOSTS", "RECSITE_ALLOWED_HOSTS")
        record.msg, record.args, record.exc_info, record.exc_text = text, (), None, None
        return True


def configure(options: dict[str, str]) -> None:
    logging.basicConfig(
        format="%(asctime)s %(levelname)s [%(process)d] %(name)s: %(message)s",
        datefmt="%Y-%m-%d %H:%M:%S",
    )
    for name in ("movies", "recsite"):
        logging.getLogger(name).setLevel(options["level"])
    # Django's own handlers drop errors unless debug is on.
    logging.getLogger("django").handlers.clear()
    logging.getLogger("django.request").setLevel(logging.ERROR)  # not every 404
    # Every logger's records are made here, whichever library it belongs to.
    logging.setLogRecordFactory(_hiding_tracebacks_tokens(_Record))
    logging.getLogger("django.security.DisallowedHost").addFilter(_Hosts())
