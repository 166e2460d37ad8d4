"""The one settings file. What an operator can change comes from the environment: see docs/reference/commands.md."""

import os
from pathlib import Path

import django_stubs_ext
from csp.constants import NONE, SELF
from django.conf import global_settings
from django.http.request import split_domain_port
from django.utils.functional import lazy
from django.utils.module_loading import import_string

from aggregation.limits import MAX_REQUEST_BYTES
from aggregation.version import VERSION
from verdicts.site import environment

django_stubs_ext.monkeypatch()

# A wheel carries templates and static files inside the package; a checkout has them beside it.
_PACKAGE = Path(__file__).resolve().parent.parent
_ASSETS = _PACKAGE if (_PACKAGE / "templates").is_dir() else _PACKAGE.parent

DATA_DIR = environment.data_dir()
DATABASES = {"default": environment.database(DATA_DIR)}
MEDIA_ROOT = DATA_DIR / "media"
STORAGES = {**global_settings.STORAGES, "default": {"BACKEND": "verdicts.site.storage.WholeFiles"}}
DEBUG = False
# Lazy, so that the key file is only made by a command that signs something.
SECRET_KEY = (
    os.environ.get("SECRET_KEY")
    or lazy(lambda: import_string("verdicts.site.storage.stored_secret_key")(), str)()
)

_public = environment.public_url()
PUBLIC_URL = f"{_public.scheme}://{_public.netloc.lower()}" if _public else ""
ALLOWED_HOSTS = [
    "localhost",
    "127.0.0.1",
    "[::1]",
    *([split_domain_port(_public.netloc)[0]] if _public else []),
]
CSRF_TRUSTED_ORIGINS = [PUBLIC_URL] if PUBLIC_URL else []
SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = SECURE_SSL_REDIRECT = PUBLIC_URL.startswith("https:")
SECURE_HSTS_SECONDS = 30 * 24 * 3600 if SECURE_SSL_REDIRECT else 0
# These ask for HSTS on subdomains and in browsers' preload lists. That binds other sites of the operator's domain.
SILENCED_SYSTEM_CHECKS = ["security.W005", "security.W021"]
# Browsers share cookies between the ports of a host, and other Django tools use the default names.
SESSION_COOKIE_NAME = "verdicts_session"
CSRF_COOKIE_NAME = "verdicts_csrf"
WEBHOOK_ALLOWED_NETWORKS = environment.networks("VERDICTS_WEBHOOK_ALLOW")
PUBLIC_PAGES = environment.choice("VERDICTS_PUBLIC_PAGES", "off", "on") == "on"
OIDC = environment.sign_on_provider()
API_CALLS_A_MINUTE = environment.whole_number("VERDICTS_API_RATE", 12_000)
DATA_UPLOAD_MAX_MEMORY_SIZE = MAX_REQUEST_BYTES

INSTALLED_APPS = [
    "verdicts",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.humanize",
    "django.contrib.messages",
    "django.contrib.sessions",
    "django.contrib.staticfiles",
    "csp",
    "django_filters",
    "django_htmx",
    "drf_spectacular",
    "drf_spectacular_sidecar",
    "rest_framework",
]
MIDDLEWARE = [
    "verdicts.site.middleware.request_log",
    "verdicts.site.middleware.no_body_for_head",
    "verdicts.site.middleware.public_address",
    "django.middleware.security.SecurityMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "csp.middleware.CSPMiddleware",
    "verdicts.web.once.middleware.OnceMiddleware",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "verdicts.web.outages.OutageMiddleware",
    # Pages need a sign-in unless they say otherwise. API views opt out, and ask for a key.
    "django.contrib.auth.middleware.LoginRequiredMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "django_htmx.middleware.HtmxMiddleware",
]
ROOT_URLCONF = "verdicts.site.urls"
WSGI_APPLICATION = "verdicts.site.wsgi.application"
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [_ASSETS / "templates"],
        "APP_DIRS": True,
        "OPTIONS": {
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
            ],
            "builtins": [
                "django.contrib.humanize.templatetags.humanize",
                "django.templatetags.static",
                "verdicts.templatetags.components",
                "verdicts.templatetags.desk",
            ],
        },
    }
]
STATIC_URL = "/static/"
STATICFILES_DIRS = [_ASSETS / "static"]
# Serving from where the files lie spares users a collectstatic step.
WHITENOISE_USE_FINDERS = True
CONTENT_SECURITY_POLICY = {
    "DIRECTIVES": {
        "default-src": [SELF],
        "base-uri": [NONE],
        "form-action": [SELF],
        "frame-ancestors": [NONE],
        "img-src": [SELF, "data:"],
        "object-src": [NONE],
    }
}

# The policy editor, with every label and source weight that it can show.
DATA_UPLOAD_MAX_NUMBER_FIELDS = 1_500

AUTH_USER_MODEL = "verdicts.User"
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": f"django.contrib.auth.password_validation.{name}Validator"}
    for name in ("UserAttributeSimilarity", "MinimumLength", "CommonPassword", "NumericPassword")
]
LOGIN_URL = "sign-in"
LOGIN_REDIRECT_URL = "home"
LOGOUT_REDIRECT_URL = "sign-in"
TIME_ZONE = "UTC"
USE_I18N = False

REST_FRAMEWORK = {
    "DEFAULT_AUTHENTICATION_CLASSES": ["verdicts.api.authentication.KeyAuthentication"],
    "DEFAULT_PERMISSION_CLASSES": ["rest_framework.permissions.IsAuthenticated"],
    "DEFAULT_THROTTLE_CLASSES": ["verdicts.api.throttling.KeyThrottle"],
    "DEFAULT_PARSER_CLASSES": ["verdicts.api.parsers.JSONParser"],
    "DEFAULT_RENDERER_CLASSES": ["rest_framework.renderers.JSONRenderer"],
    "DEFAULT_CONTENT_NEGOTIATION_CLASS": "verdicts.api.parsers.Negotiation",
    "DEFAULT_SCHEMA_CLASS": "drf_spectacular.openapi.AutoSchema",
    "EXCEPTION_HANDLER": "verdicts.api.errors.handle",
}
SPECTACULAR_SETTINGS = {
    "TITLE": "Verdict Desk",
    "DESCRIPTION": "Send model judgments, and read the verdicts that they add up to.",
    "VERSION": VERSION,
    "OAS_VERSION": "3.1.0",
    "SCHEMA_PATH_PREFIX": "/api/v1/",
    # The default hook names enums after their fields, and several fields here share a name.
    "POSTPROCESSING_HOOKS": [],
    "SERVE_INCLUDE_SCHEMA": False,
    "SERVE_AUTHENTICATION": [],
    "SWAGGER_UI_DIST": "SIDECAR",
    "SWAGGER_UI_FAVICON_HREF": "SIDECAR",
}

REDIS_URL = environment.redis_url()
CELERY_BROKER_URL = REDIS_URL or "memory://localhost/"
# The database is the record of work and a message only wakes a worker, so giving up on a message loses
# nothing, while waiting on a hung Redis would hold up the request that sends it. For the same reason, Redis
# keeps no record of unacknowledged messages.
CELERY_TASK_PUBLISH_RETRY = False
CELERY_BROKER_TRANSPORT_OPTIONS = (
    {"max_retries": 0, "socket_timeout": 1, "socket_connect_timeout": 1, "ack_emulation": False}
    if REDIS_URL
    else {"polling_interval": 0.05}
)
CELERY_BROKER_CONNECTION_MAX_RETRIES = None
# No task is acknowledged late, so this changes nothing but the long warning that Celery gives without it.
CELERY_WORKER_CANCEL_LONG_RUNNING_TASKS_ON_CONNECTION_LOSS = True
CELERY_TASK_IGNORE_RESULT = True
# Each kind of work has a queue of its own, so that none waits for another.
CELERY_TASK_ROUTES = {
    "verdicts.aggregate_pending": {"queue": "aggregation"},
    "verdicts.run_jobs": {"queue": "jobs"},
    "verdicts.refit_due": {"queue": "jobs"},
    "verdicts.purge_projects": {"queue": "jobs"},
    "verdicts.run_judges": {"queue": "judges"},
    "verdicts.send_webhooks": {"queue": "webhooks"},
}
CELERY_TASK_QUEUES = {
    route["queue"]: {"routing_key": route["queue"]} for route in CELERY_TASK_ROUTES.values()
}
# A worker for a misspelt queue is then refused, instead of idling.
CELERY_TASK_CREATE_MISSING_QUEUES = False
CELERY_TASK_DEFAULT_QUEUE = "aggregation"
CELERY_WORKER_PREFETCH_MULTIPLIER = 1
CELERY_WORKER_ENABLE_REMOTE_CONTROL = False
CELERY_IMPORTS = ["verdicts.tasks"]
# The sweep finds work whose message was lost, or was sent by a process that shares no broker with the worker.
# A sweep that nobody took expires, so that a worker who returns after a night does not run thousands.
CELERY_BEAT_SCHEDULE = {
    task: {
        "task": task,
        "schedule": 10.0 if task in ("verdicts.refit_due", "verdicts.purge_projects") else 2.0,
        "options": {"expires": 60},
    }
    for task in CELERY_TASK_ROUTES
}

_log_format = environment.choice("VERDICTS_LOG_FORMAT", "text", "json")
LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {"text": {"()": "verdicts.site.logs.Text"}, "json": {"()": "verdicts.site.logs.Json"}},
    "handlers": {"stderr": {"class": "logging.StreamHandler", "formatter": _log_format}},
    "root": {"handlers": ["stderr"], "level": "WARNING"},
    "loggers": {
        "verdicts": {"level": environment.choice("VERDICTS_LOG_LEVEL", "warning", "info", "error").upper()},
        "django": {"handlers": [], "level": "ERROR"},
        "django.security.DisallowedHost": {"level": "CRITICAL"},
        "waitress.queue": {"level": "ERROR"},
    },
}
