"""The forms behind the account pages."""

from django import forms
from django.contrib.auth import authenticate
from django.contrib.auth import forms as auth_forms
from django.contrib.auth.models import User
from django.http import HttpRequest

from movies.errors import Conflict
from movies.services.accounts import accounts

PASSWORD_HELP = "At least 8 characters, and not a common password."


class Plain(forms.BaseForm):
    """Draws its labels without colons, and one line of help for a new password."""

    def __getitem__(self, name: str) -> forms.BoundField:
        self.label_suffix = ""
        if field := self.fields.get(name):
            if name.endswith("password1"):
                field.help_text = PASSWORD_HELP
            elif name.endswith("password2"):
                field.label, field.help_text = "The same again", ""
        return super().__getitem__(name)


class FreeName(forms.ModelForm):
    """Refuses a name that another account has in any letter case."""

    def clean_username(self) -> str:
        name = self.cleaned_data["username"]
        if "username" in self.changed_data:
            try:
                accounts.require_free_name(name, self.instance)
            except Conflict as error:
                raise forms.ValidationError(str(error)) from None
        return name


class LogInForm(Plain, auth_forms.AuthenticationForm):
    error_messages = {
        **auth_forms.AuthenticationForm.error_messages,
        "invalid_login": "That name and password do not match.",
    }


class SignUpForm(Plain, FreeName, auth_forms.UserCreationForm):
    class Meta:
        model = User
        field_classes = {"username": auth_forms.UsernameField}
        fields = ("username", "email")
        labels = {"email": "Email (optional)"}
        help_texts = {
            "username": "Letters, digits and . _ - + @, with no spaces.",
            "email": "Only for resetting your password.",
        }


class CountingForm(forms.Form):
    """The choice to count from the first. `accounts/_counts_alone.html` draws its box."""

    counts_alone = forms.BooleanField(required=False)

    def is_ticked(self) -> bool:
        return self.is_valid() and self.cleaned_data["counts_alone"]


class NewPasswordForm(Plain, auth_forms.SetPasswordForm):
    pass


class MailForm(Plain, forms.Form):
    email = forms.EmailField(max_length=254)


class ConfirmedForm(Plain, forms.Form):
    """Asks for the present password, under the same limit on guesses as the log-in."""

    password = forms.CharField(
        label="Your password",
        strip=False,
        widget=forms.PasswordInput(attrs={"autocomplete": "current-password"}),
    )

    def __init__(self, request: HttpRequest, initial: dict[str, str] | None = None) -> None:
        self.request = request
        super().__init__(request.POST if request.method == "POST" else None, initial=initial)
        if not has_password(request):
            del self.fields["password"]

    def clean_password(self) -> str:
        password = self.cleaned_data["password"]
        _confirm(self.request, password)
        return password


class EmailForm(ConfirmedForm):
    email = forms.EmailField(
        max_length=254, required=False, help_text="Only for resetting your password."
    )
    field_order = ["email", "password"]


class PasswordChangeForm(Plain, auth_forms.PasswordChangeForm):
    def __init__(self, request: HttpRequest, user: User) -> None:
        self.request = request
        super().__init__(user, request.POST if request.method == "POST" else None)
        if not has_password(request):
            del self.fields["old_password"]

    def clean_old_password(self) -> str:
        password = self.cleaned_data["old_password"]
        _confirm(self.request, password)
        return password


def has_password(request: HttpRequest) -> bool:
    """Say whether the member has a password. One who joined through Jellyfin starts with none."""
    return isinstance(request.user, User) and request.user.has_usable_password()


def _confirm(request: HttpRequest, password: str) -> None:
    name = request.user.get_username()
    if authenticate(request, username=name, password=password) != request.user:
        raise forms.ValidationError("That is not your password.")
