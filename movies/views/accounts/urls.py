from django.contrib.auth.views import LogoutView
from django.urls import path

from movies.views.accounts import entry, keys, own, server_log_in

urlpatterns = [
    path("accounts/", own.account, name="account"),
    path("accounts/login/", entry.LogIn.as_view(), name="login"),
    path("accounts/login/servers/<int:server_id>/", server_log_in.start, name="login_start"),
    path("accounts/login/code/", server_log_in.code, name="login_code"),
    path("accounts/logout/", LogoutView.as_view(), name="logout"),
    path("accounts/signup/", entry.sign_up, name="signup"),
    path("accounts/password/", own.change_password, name="password_change"),
    path("accounts/email/", own.change_email, name="email_change"),
    path("accounts/counting/", own.choose_counting, name="account_counting"),
    path("accounts/delete/", own.delete, name="account_delete"),
    path("accounts/reset/", entry.forgotten, name="password_reset"),
    path(
        "accounts/reset/<slug:uidb64>/<slug:token>/",
        entry.NewPassword.as_view(),
        name="password_reset_confirm",
    ),
    path("join/<slug:token>/", entry.join, name="join"),
    path("keys/", keys.index, name="keys"),
    path("keys/<int:key_id>/revoke/", keys.revoke, name="key_revoke"),
]
