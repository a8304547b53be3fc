"""Turns every failure into the API's one shape of error."""

import logging
import math

from django.core.exceptions import SuspiciousOperation
from django.db import IntegrityError, InterfaceError, OperationalError
from django.http import Http404
from rest_framework import exceptions
from rest_framework.response import Response
from rest_framework.views import APIView
from typing_extensions import TypedDict

from movies.errors import InvalidFields, TooMany, UserError

logger = logging.getLogger(__name__)

RETRY_SECONDS = 5


class Error(TypedDict):
    code: str
    """For programs: invalid, not_found, ..."""
    detail: str
    """For people: the cause."""
    fields: dict[str, str]
    """The fault of each field that has one."""


class Context(TypedDict):
    view: APIView


def handle(error: Exception, context: Context) -> Response:
    match error:
        case InvalidFields():
            return _answer(error.status, error.code, str(error), error.problems)
        case TooMany():
            return _answer(error.status, error.code, str(error), retry=error.retry_seconds)
        case UserError():
            return _answer(error.status, error.code, str(error))
        case exceptions.APIException():
            return _refusal(error, context["view"])
        case Http404():
            return _answer(404, "not_found", "There is nothing at this address.")
        case SuspiciousOperation():
            return _answer(400, "invalid", str(error))
        case RecursionError():
            return _answer(400, "invalid", "The body is nested too deeply.")
        case IntegrityError():
            logger.warning("A request lost a race: %s", error)
            return _answer(409, "conflict", "Another request changed the same data. Try again.")
        case OperationalError() | InterfaceError():
            logger.error("The database failed a request: %s", error)
            detail = "The database is not available. Try again."
            return _answer(503, "unavailable", detail, retry=RETRY_SECONDS)
    # The endpoint's name stands for the path, which may hold a secret token.
    logger.error("The endpoint %s failed", type(context["view"]).__name__, exc_info=error)
    return _answer(500, "server_error", "Something went wrong. The site's log has the cause.")


def _refusal(error: exceptions.APIException, view: APIView) -> Response:
    detail = str(error.detail)
    if isinstance(error, exceptions.NotAuthenticated):
        detail = "This needs a key, in the header Authorization: Bearer KEY."
    elif isinstance(error, exceptions.UnsupportedMediaType):
        accepted = " or ".join(parser.media_type for parser in view.parser_classes)
        detail = f"Send the body with the header Content-Type: {accepted}."
    return _answer(error.status_code, error.default_code, detail, retry=getattr(error, "wait", 0))


def _answer(
    status: int, code: str, detail: str, fields: dict[str, str] | None = None, retry: float = 0
) -> Response:
    response = Response(Error(code=code, detail=detail, fields=fields or {}), status)
    if status == 401:
        response["WWW-Authenticate"] = "Bearer"
    if retry:
        response["Retry-After"] = math.ceil(retry)
    return response
