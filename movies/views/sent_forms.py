"""Makes every form safe to send twice, on the site and in the admin.

Django masks the CSRF token afresh each time that it draws a page. So two requests with the same
token, address and content are one form sent twice, by a double click or a reload. The first is
acted on. The second waits for it and gets the same answer, cookies included, because the browser
has usually dropped the first answer by then.

A view needs to do nothing, as long as it redirects after a form that worked. One that shows its
result at once says so with `show_result`. Any other answer counts as a refusal.
"""

import hashlib
import json
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import asdict, dataclass
from http.cookies import SimpleCookie
from typing import Self
from weakref import WeakKeyDictionary

from django.conf import settings
from django.contrib import messages
from django.db import InterfaceError, OperationalError
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect, UnreadablePostError
from django.middleware.csrf import CSRF_TOKEN_LENGTH
from django.shortcuts import redirect
from django.template.loader import render_to_string
from django.utils.cache import add_never_cache_headers
from django.utils.crypto import salted_hmac

from movies.errors import Conflict
from movies.services.base.sent_forms import Submission
from movies.views import responses

ALREADY_SENT = "That form had already been sent, so it was not acted on again."


class ResultPage(HttpResponse):
    """The answer to a form that worked, where that is not a redirect."""


def show_result(request: HttpRequest, template: str, context: Mapping[str, object]) -> ResultPage:
    """Render the result of a form that worked, for a secret that no later page can show."""
    return ResultPage(render_to_string(template, context, request))


@dataclass(frozen=True)
class StoredAnswer:
    """A response as it is stored, with the browser that may be given it again."""

    status: int
    headers: dict[str, str]
    text: str
    cookies: list[str]
    browsers: list[str]  # as it was before and after it took these cookies

    @classmethod
    def of(cls, request: HttpRequest, response: HttpResponse) -> Self:
        new_cookies = {name: cookie.value for name, cookie in response.cookies.items()}
        return cls(
            response.status_code,
            dict(response.headers),
            response.text,
            [cookie.OutputString() for cookie in response.cookies.values()],
            [_browser(request.COOKIES), _browser(request.COOKIES | new_cookies)],
        )

    def as_response(self) -> HttpResponse:
        response = HttpResponse(self.text, status=self.status, headers=self.headers)
        for cookie in self.cookies:
            response.cookies.update(SimpleCookie(cookie))
        return response


class SentFormsMiddleware:
    """Stands outside the session and CSRF middleware, to see the cookies that they set.

    So a repeat is also answered before the CSRF check, which it would fail after a log-in.
    """

    def __init__(self, get_response: Callable[[HttpRequest], HttpResponse]) -> None:
        self.get_response = get_response
        # What `process_view` found out about each request that is under way.
        self.claims = WeakKeyDictionary[HttpRequest, Submission]()
        self.repeats = WeakKeyDictionary[HttpRequest, StoredAnswer]()

    def __call__(self, request: HttpRequest) -> HttpResponse:
        response = self.get_response(request)
        if answer := self.repeats.pop(request, None):
            return answer.as_response()
        if submission := self.claims.pop(request, None):
            # The view's answer is true even if the database has gone away since.
            with suppress(OperationalError, InterfaceError):
                if isinstance(response, HttpResponseRedirect | ResultPage):
                    submission.finish(
                        json.dumps(asdict(StoredAnswer.of(request, response))).encode()
                    )
                else:
                    submission.release()
        return response

    def process_view(
        self, request: HttpRequest, view: object, *arguments: object
    ) -> HttpResponse | None:
        # A script's requests name the state that they want, and one page may want it many times.
        is_form = request.method == "POST" and not responses.is_htmx(request)
        if not is_form or getattr(view, "csrf_exempt", False):
            return None
        try:
            submission = _submission(request)
            if submission is None:
                return None
            if not submission.claim():
                return self._repeat(request, submission)
        except Conflict as error:
            return _back_to_the_form(request, str(error))
        except (UnreadablePostError, OperationalError, InterfaceError):
            return None  # the CSRF check or the view meets the same fault, and reports it
        self.claims[request] = submission
        return None

    def _repeat(self, request: HttpRequest, submission: Submission) -> HttpResponse:
        stored = submission.answer()
        answer = StoredAnswer(**json.loads(stored)) if stored else None
        if answer is None or _browser(request.COOKIES) not in answer.browsers:
            return _back_to_the_form(request, ALREADY_SENT)
        self.repeats[request] = answer
        return HttpResponse()  # `__call__` replaces it, once no middleware can change its cookies


def _submission(request: HttpRequest) -> Submission | None:
    """Return what identifies the posted form, or None if it does not come from a page."""
    token = request.POST.get("csrfmiddlewaretoken", "")
    if len(token) != CSRF_TOKEN_LENGTH:
        return None
    files = []
    for field, uploads in request.FILES.lists():
        for upload in uploads:
            digest = hashlib.sha256()
            for chunk in upload.chunks():
                digest.update(chunk)
            upload.seek(0)
            files.append((field, upload.name, digest.hexdigest()))
    content = json.dumps([request.get_full_path(), list(request.POST.lists()), files])
    return Submission(
        page=salted_hmac("page", token, algorithm="sha256").hexdigest(),
        fingerprint=salted_hmac("form", content, algorithm="sha256").digest(),
    )


def _browser(cookies: Mapping[str, str]) -> str:
    """Return what tells one browser, and one log-in on it, from another."""
    names = (settings.CSRF_COOKIE_NAME, settings.SESSION_COOKIE_NAME)
    return " ".join(cookies.get(name, "") for name in names)


def _back_to_the_form(request: HttpRequest, message: str) -> HttpResponse:
    messages.warning(request, message)
    response = redirect(responses.came_from(request) or settings.LOGIN_REDIRECT_URL)
    add_never_cache_headers(response)
    return response
