"""Signing up, logging in, and getting back in without a password."""

from django.conf import settings
from django.contrib import messages
from django.contrib.auth import login
from django.contrib.auth import views as auth_views
from django.contrib.auth.models import User
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.http import url_has_allowed_host_and_scheme
from django.views.decorators.debug import sensitive_post_parameters

from movies.models import Invitation
from movies.services.accounts import accounts, attempts, invitations, passwords, server_log_in
from movies.views.accounts import forms
from movies.views.responses import form_page

OTHERS_LOGGED_OUT = "Other devices are logged out, and any personal API keys are revoked."


class LogIn(auth_views.LoginView):
    form_class = forms.LogInForm
    template_name = "accounts/login.html"

    def get_context_data(self, **kwargs: object) -> dict[str, object]:
        return super().get_context_data(
            **kwargs, open=accounts.sign_up_is_open(self.request), servers=server_log_in.servers()
        )


class NewPassword(auth_views.PasswordResetConfirmView):
    form_class = forms.NewPasswordForm
    template_name = "accounts/new_password.html"
    post_reset_login = True
    success_url = settings.LOGIN_REDIRECT_URL

    def get_user(self, uidb64: str) -> User | None:
        """Return the link's account, unless it has been switched off and so cannot log in."""
        user = super().get_user(uidb64)
        return user if isinstance(user, User) and user.is_active else None

    def form_valid(self, form: forms.NewPasswordForm) -> HttpResponse:
        ended = f" {OTHERS_LOGGED_OUT}" if form.user.last_login else ""
        messages.success(self.request, f"Your new password is set.{ended}")
        return super().form_valid(form)


@form_page
def sign_up(request: HttpRequest) -> HttpResponse:
    if request.user.is_authenticated:
        return redirect(next_page(request))
    if not accounts.sign_up_is_open(request):
        status = 403 if request.method == "POST" else 200
        return render(request, "accounts/by_invitation.html", status=status)
    return _sign_up(request, None)


@form_page
def join(request: HttpRequest, token: str) -> HttpResponse:
    return _sign_up(request, invitations.find(token))


@sensitive_post_parameters()
def _sign_up(request: HttpRequest, invitation: Invitation | None) -> HttpResponse:
    form = forms.SignUpForm(request.POST if request.method == "POST" else None)
    counts_alone = forms.CountingForm(request.POST).is_ticked()
    if form.is_bound:
        attempts.spend({attempts.SIGN_UPS_BY_ADDRESS: attempts.address_of(request)})
        if form.is_valid():
            user = form.save(commit=False)
            accounts.sign_up(user, invitation, counts_alone=counts_alone)
            login(request, user)
            welcome = " You are this site's admin." if user.is_superuser else ""
            messages.success(request, f"Welcome, {user}.{welcome}")
            # An API-only site brings its own catalogue, so its admin has no need of set-up.
            needs_setup = user.is_superuser and not settings.API_ONLY
            return redirect("setup" if needs_setup else next_page(request))
    context = {
        "form": form,
        "invitation": invitation,
        "next": next_page(request),
        "counts_alone": counts_alone,
    }
    return render(request, "accounts/signup.html", context)


@form_page
def forgotten(request: HttpRequest) -> HttpResponse:
    form = forms.MailForm(request.POST if request.method == "POST" else None)
    if settings.MAIL_URL and form.is_valid():
        passwords.mail_reset_links(form.cleaned_data["email"], attempts.address_of(request))
        messages.success(request, "If an account has that address, a link is on its way to it.")
        return redirect("login")
    context = {"form": form, "can_mail": bool(settings.MAIL_URL)}
    return render(request, "accounts/forgotten.html", context)


def next_page(request: HttpRequest) -> str:
    """Return the page of this site to go on to after signing up or logging in."""
    target = request.POST.get("next") or request.GET.get("next", "")
    safe = target.startswith("/") and url_has_allowed_host_and_scheme(target, None)
    return target if safe else settings.LOGIN_REDIRECT_URL
