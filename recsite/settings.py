"""All settings, driven by the environment. docs/settings.md describes each variable."""

import os
from pathlib import Path
from urllib.parse import quote, urlsplit
from zoneinfo import ZoneInfo

import environ

from recsite import data_folder
from recsite.environment import Env

env = Env()

DATA_DIR = data_folder.prepare(env.str("RECSITE_DATA_DIR", ""))
SECRET_KEY = env.str("RECSITE_SECRET_KEY", "") or data_folder.secret_key(DATA_DIR)
DEBUG = env.bool("RECSITE_DEBUG", False)
API_ONLY = env.bool("RECSITE_API_ONLY", False)
# prometheus_client reads this when it is imported, and takes the folder in no other way.
os.environ["PROMETHEUS_MULTIPROC_DIR"] = str(DATA_DIR / data_folder.METRICS)

# The site's address
PUBLIC_URL = env.origin("RECSITE_PUBLIC_URL")
# The start of links that are made outside a request, as in mail and by `invite`.
SITE_URL = PUBLIC_URL or env.str("RECSITE_SERVED_AT", data_folder.last_address(DATA_DIR))
ALLOWED_HOSTS = ["localhost", "127.0.0.1", "[::1]"]
ON_NETWORK = not set(env.list("RECSITE_ALLOWED_HOSTS")) <= set(ALLOWED_HOSTS)
ALLOWED_HOSTS += env.list("RECSITE_ALLOWED_HOSTS")
if PUBLIC_URL:
    ALLOWED_HOSTS.append(urlsplit(PUBLIC_URL).netloc.removesuffix(f":{urlsplit(PUBLIC_URL).port}"))
    CSRF_TRUSTED_ORIGINS = [PUBLIC_URL]
HTTPS = PUBLIC_URL.startswith("https:")
# The web server speaks plain HTTP, so an HTTPS address means a proxy.
PROXIES = env.int("RECSITE_PROXIES", 1 if HTTPS else 0)
if HTTPS:
    SECURE_PROXY_SSL_HEADER = ("HTTP_X_FORWARDED_PROTO", "https")
    SECURE_SSL_REDIRECT = SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = True
    SECURE_SSL_HOST = urlsplit(PUBLIC_URL).netloc
    SECURE_REDIRECT_EXEMPT = ["^healthz$", "^readyz$", "^metrics$"]
    SECURE_HSTS_SECONDS = env.int("RECSITE_HSTS_SECONDS", 30 * 24 * 3600)
    # Other sites may live under this name, so only the operator can decide for them.
    SECURE_HSTS_INCLUDE_SUBDOMAINS = env.bool("RECSITE_HSTS_SUBDOMAINS", False)
    SECURE_HSTS_PRELOAD = SECURE_HSTS_INCLUDE_SUBDOMAINS
    SILENCED_SYSTEM_CHECKS = ["security.W005", "security.W021"]  # which ask for those two

# Rebuilds and other jobs
REBUILD_AFTER_HOURS = env.float("RECSITE_REBUILD_AFTER_HOURS", 6)
REBUILD_AFTER_RATINGS = env.int("RECSITE_REBUILD_AFTER_RATINGS", 1000)
JOB_LEASE_SECONDS = env.float("RECSITE_JOB_LEASE_SECONDS", 20)

# Outside services
GROUPLENS_URL = env.str("RECSITE_GROUPLENS_URL", "https://files.grouplens.org/datasets/movielens")
IMDB_URL = env.str("RECSITE_IMDB_URL", "https://datasets.imdbws.com")
WIKIDATA_URL = env.str("RECSITE_WIKIDATA_URL", "https://query.wikidata.org/sparql")
WIKIPEDIA_URL = env.str("RECSITE_WIKIPEDIA_URL", "https://en.wikipedia.org/w/api.php")
CONTACT = env.parse(
    "RECSITE_CONTACT", "", lambda text: quote(text, safe="@:/+"), "a mail or web address"
)
SYNC_MINUTES = env.float("RECSITE_SYNC_MINUTES", 5)
LETTERBOXD_URL = env.str("RECSITE_LETTERBOXD_URL", "https://letterboxd.com")
PLEX_TV_URL = env.str("RECSITE_PLEX_TV_URL", "https://plex.tv")
TMDB_KEY = env.str("RECSITE_TMDB_KEY", "")
TMDB_URL = env.str("RECSITE_TMDB_URL", "https://api.themoviedb.org/3")
TMDB_IMAGE_URL = env.str("RECSITE_TMDB_IMAGE_URL", "https://image.tmdb.org/t/p")
TMDB_LOGO_URL = env.str(
    "RECSITE_TMDB_LOGO_URL",
    "https://www.themoviedb.org/assets/2/v4/logos/v2/"
    "blue_short-8e7b30f73a4020692ccca9c88bafe5dcb6f8a62a4c6bc55cd9ba82bb2cd95f6c.svg",
)

INSTALLED_APPS = [
    "movies",
    # Admin modules load with the URLs, which commands do not need.
    "django.contrib.admin.apps.SimpleAdminConfig",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.sessions",
    "django.contrib.messages",
    "django.contrib.staticfiles",
    "django.contrib.humanize",
    "django_htmx",
    "rest_framework",
    "drf_spectacular",
    "drf_spectacular_sidecar",
]
MIDDLEWARE = [
    "recsite.middleware.edge",
    "recsite.middleware.feeds_under_any_name",
    "django.middleware.security.SecurityMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "csp.middleware.CSPMiddleware",
    "movies.views.sent_forms.SentFormsMiddleware",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "recsite.middleware.Gate",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "django_htmx.middleware.HtmxMiddleware",
    "movies.views.middleware.one_snapshot",
    "movies.views.middleware.PageMiddleware",
    "movies.views.stale_pages.StalePageMiddleware",
]
ROOT_URLCONF = "recsite.urls"
WSGI_APPLICATION = "recsite.wsgi.application"
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        # The wheel maps the top-level folder into this package.
        "DIRS": [
            (data_folder.PROJECT if data_folder.IN_CHECKOUT else Path(__file__).parent)
            / "templates"
        ],
        "APP_DIRS": True,
        "OPTIONS": {
            "builtins": ["movies.templatetags.forms"],
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
                "movies.views.context.frame",
                "movies.views.context.may",
            ],
        },
    }
]
STATIC_URL = "/static/"
WHITENOISE_USE_FINDERS = True

TIME_ZONE = env.parse(
    "RECSITE_TIME_ZONE", "UTC", lambda name: ZoneInfo(name).key, "a zone such as Europe/Paris"
)
USE_I18N = False
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"

API_CALLS_PER_MINUTE = env.int("RECSITE_API_CALLS_PER_MINUTE", 1200)
REST_FRAMEWORK = {
    "DEFAULT_AUTHENTICATION_CLASSES": [
        "movies.api.access.KeyAuthentication",
        "movies.api.access.LoginAuthentication",
    ],
    "DEFAULT_PERMISSION_CLASSES": ["movies.api.access.IsAllowed"],
    "DEFAULT_THROTTLE_CLASSES": ["movies.api.throttle.Throttle"],
    "DEFAULT_PARSER_CLASSES": ["movies.api.wire.JsonParser"],
    "DEFAULT_RENDERER_CLASSES": ["movies.api.wire.JsonRenderer"],
    "DEFAULT_CONTENT_NEGOTIATION_CLASS": "movies.api.wire.AlwaysJson",
    "DEFAULT_SCHEMA_CLASS": "movies.api.schema.Schema",
    "EXCEPTION_HANDLER": "movies.api.errors.handle",
    "NUM_PROXIES": 0,
}
SPECTACULAR_SETTINGS = {
    "TITLE": "Double Feature",
    "VERSION": "1",
    "DESCRIPTION": "Film recommendations with their reasons. Send `Authorization: Bearer KEY`.",
    "AUTHENTICATION_WHITELIST": ["movies.api.access.KeyAuthentication"],
    "OAS_VERSION": "3.1.0",
    "SORT_OPERATIONS": False,
    # Choices stay in place: shared enums would need a name each.
    "POSTPROCESSING_HOOKS": [],
}

# Accounts
SIGN_UP = env.choice("RECSITE_SIGN_UP", "local", ["local", "open", "invitation"])
LOGIN_URL = "admin:login" if API_ONLY else "login"
LOGIN_REDIRECT_URL = LOGOUT_REDIRECT_URL = "/admin/" if API_ONLY else "/"
AUTHENTICATION_BACKENDS = ["movies.services.accounts.passwords.Backend"]
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": f"django.contrib.auth.password_validation.{rule}Validator"}
    for rule in ("MinimumLength", "CommonPassword", "UserAttributeSimilarity")
] + [{"NAME": "movies.services.accounts.passwords.NewPasswordEndsKeys"}]
PASSWORD_RESET_TIMEOUT = 24 * 3600
SESSION_COOKIE_AGE = 90 * 24 * 3600
SESSION_ENGINE = "movies.views.storage"
MESSAGE_STORAGE = "movies.views.storage.MessageStorage"
MAIL_URL = env.url("RECSITE_EMAIL_URL", ["smtp", "smtp+tls", "smtp+ssl"], "smtp+tls://host:587")
if MAIL_URL:
    vars().update(environ.Env.email_url_config(MAIL_URL))
DEFAULT_FROM_EMAIL = env.str("RECSITE_EMAIL_FROM", "double-feature@localhost")
EMAIL_TIMEOUT = 20

image_hosts = [urlsplit(url) for url in (TMDB_IMAGE_URL, TMDB_LOGO_URL) if TMDB_KEY]
CONTENT_SECURITY_POLICY = {
    "DIRECTIVES": {
        "default-src": ["'self'"],
        "img-src": ["'self'", *(f"{url.scheme}://{url.netloc}" for url in image_hosts)],
        "form-action": ["'self'"],
        "base-uri": ["'none'"],
        "frame-ancestors": ["'none'"],
        "object-src": ["'none'"],
    }
}

LOGGING_CONFIG = "recsite.logs.configure"
LOGGING = {
    "level": env.choice("RECSITE_LOG_LEVEL", "WARNING", ["DEBUG", "INFO", "WARNING", "ERROR"])
}

database: dict[str, object] = {
    "ENGINE": "django.db.backends.sqlite3",
    "NAME": DATA_DIR / data_folder.DATABASE,
}
if url := env.url("DATABASE_URL", ["postgres", "postgresql", "sqlite"], "postgres://user@host/db"):
    database = environ.Env.db_url_config(url)
if database["ENGINE"] == "django.db.backends.sqlite3":
    database["OPTIONS"] = {
        "transaction_mode": "IMMEDIATE",
        "timeout": 60,
        "init_command": "PRAGMA journal_mode=WAL; PRAGMA journal_size_limit=67108864",
    }
else:
    # Without these, a server that has vanished holds a request for many minutes.
    patience = {"connect_timeout": 5, "keepalives_idle": 10, "tcp_user_timeout": 30_000}
    database["OPTIONS"] = patience | environ.Env.db_url_config(url).get("OPTIONS", {})
DATABASES = {"default": {**database, "CONN_MAX_AGE": None, "CONN_HEALTH_CHECKS": True}}

REDIS_URL = env.url("REDIS_URL", ["redis", "rediss"], "redis://host:6379/0")
BROKER_FILE = None if REDIS_URL else DATA_DIR / "broker.sqlite3"
CELERY_APP = "recsite.celery.app"
CELERY_TASK_IGNORE_RESULT = True
CELERY_TASK_PUBLISH_RETRY = False
# Builds release the GIL, so one process can rebuild and import at once, on either broker.
CELERY_WORKER_POOL = "threads"
CELERY_WORKER_PREFETCH_MULTIPLIER = 1
CELERY_WORKER_ENABLE_REMOTE_CONTROL = False
CELERY_BROKER_CONNECTION_MAX_RETRIES = None
CACHES: dict[str, dict[str, object]]
if REDIS_URL:
    impatient = {"socket_timeout": 1, "socket_connect_timeout": 1}
    CACHES = {
        "default": {
            "BACKEND": "recsite.caches.Redis",
            "LOCATION": REDIS_URL,
            "KEY_PREFIX": "cache",
            "OPTIONS": impatient,
        }
    }
    CELERY_BROKER_URL = REDIS_URL
    CELERY_BROKER_TRANSPORT_OPTIONS = {**impatient, "max_retries": 0, "socket_keepalive": True}
    if REDIS_URL.startswith("rediss:"):
        CELERY_BROKER_USE_SSL = {"ssl_cert_reqs": "required"}  # Celery's default checks nothing
else:
    CACHES = {
        "default": {
            "BACKEND": "recsite.caches.Files",
            "LOCATION": DATA_DIR / "cache",
            "OPTIONS": {"MAX_ENTRIES": 1000},
        }
    }
    CELERY_BROKER_URL = f"sqla+sqlite:///{quote(str(BROKER_FILE))}"
