"""JSON in and out."""

import codecs
import json
from collections import Counter
from collections.abc import Iterable, Mapping
from typing import IO

import orjson
from rest_framework.exceptions import APIException, ParseError
from rest_framework.negotiation import DefaultContentNegotiation
from rest_framework.parsers import BaseParser
from rest_framework.renderers import BaseRenderer
from rest_framework.request import Request

from movies.api.access import allows
from movies.services.accounts.permissions import Action

MAX_BODY_MB = 4
MAX_BULK_BODY_MB = 32


class TooLarge(APIException):
    status_code = 413
    default_code = "too_large"


class JsonParser(BaseParser):
    """Refuses a body that is too large, NaN, lone surrogates, deep nesting and a repeated key."""

    media_type = "application/json"

    def parse(
        self,
        stream: IO[bytes],
        media_type: str | None = None,
        parser_context: Mapping[str, Request] | None = None,
    ) -> dict[str, object]:
        assert parser_context
        request = parser_context["request"]
        most = MAX_BULK_BODY_MB if allows(request, Action.SEND_IN_BULK) else MAX_BODY_MB
        if int(request.META["CONTENT_LENGTH"]) > most * 2**20:
            raise TooLarge(f"A JSON body can be at most {most} MB.")
        body = stream.read().removeprefix(codecs.BOM_UTF8)
        try:
            document = orjson.loads(body)
            # Of a repeated key, orjson keeps the last value. The quotes that are lost with the
            # others show it, and only then is the slower parser asked which key it was.
            if orjson.dumps(document).count(b'"') < body.count(b'"') + body.count(rb"\u0022"):
                json.loads(body, object_pairs_hook=_refuse_repeated_keys)
        except orjson.JSONDecodeError as error:
            raise ParseError(f"The body is not valid JSON: {error}.") from None
        except (orjson.JSONEncodeError, RecursionError):
            raise ParseError("The body is nested too deeply.") from None
        return document


def _refuse_repeated_keys(pairs: list[tuple[str, object]]) -> None:
    for key, count in Counter(key for key, _ in pairs).most_common(1):
        if count > 1:
            raise ParseError(f"The key {key[:100]!r} is given more than once in one object.")


class JsonRenderer(BaseRenderer):
    media_type = "application/json"
    format = "json"
    charset = None

    def render(
        self, data: object, accepted_media_type: object = None, renderer_context: object = None
    ) -> bytes:
        if data is None:
            return b""
        return orjson.dumps(data, option=orjson.OPT_UTC_Z | orjson.OPT_SERIALIZE_NUMPY)


class AlwaysJson(DefaultContentNegotiation):
    """There is one format to answer in, whatever `Accept` says."""

    def select_renderer(
        self, request: Request, renderers: Iterable[BaseRenderer], format_suffix: object = None
    ) -> tuple[BaseRenderer, str]:
        renderer = next(iter(renderers))
        return renderer, renderer.media_type
