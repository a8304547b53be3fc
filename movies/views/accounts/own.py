"""A member's own account."""

from django.contrib import messages
from django.contrib.auth import logout, update_session_auth_hash
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST, require_safe

from movies.services.accounts import accounts
from movies.services.ratings import counting
from movies.views.accounts import forms
from movies.views.accounts.entry import OTHERS_LOGGED_OUT
from movies.views.responses import form_page
from movies.views.viewers import member, user_of


@login_required
@require_safe
def account(request: HttpRequest) -> HttpResponse:
    rater = member(request)
    return render(request, "accounts/account.html", {"counts_alone": rater.counts_alone})


@login_required(redirect_field_name=None)
@require_POST
def choose_counting(request: HttpRequest) -> HttpResponse:
    counts_alone = forms.CountingForm(request.POST).is_ticked()
    counting.choose(member(request), counts_alone=counts_alone)
    how = "from the first" if counts_alone else "only five members at a time"
    messages.success(request, f"Your ratings will count {how}, from the next rebuild.")
    return redirect("account")


@login_required
@form_page
def change_password(request: HttpRequest) -> HttpResponse:
    form = forms.PasswordChangeForm(request, user_of(request))
    if form.is_valid():
        update_session_auth_hash(request, form.save())
        messages.success(request, f"Your password is changed. {OTHERS_LOGGED_OUT}")
        return redirect("account")
    return render(request, "accounts/change.html", {"form": form, "subject": "password"})


@login_required
@form_page
def change_email(request: HttpRequest) -> HttpResponse:
    user = user_of(request)
    form = forms.EmailForm(request, {"email": user.email})
    if form.is_valid():
        user.email = form.cleaned_data["email"]
        user.save(update_fields=["email"])
        messages.success(
            request, "Your email is saved." if user.email else "Your email is removed."
        )
        return redirect("account")
    return render(request, "accounts/change.html", {"form": form, "subject": "email"})


@login_required
@form_page
def delete(request: HttpRequest) -> HttpResponse:
    form = forms.ConfirmedForm(request)
    if form.is_valid():
        accounts.delete(user_of(request))
        logout(request)
        messages.success(request, "Your account and your ratings are deleted.")
        return redirect("/")
    return render(request, "accounts/delete.html", {"form": form})
