"""Django's settings. Every default is the safe one; docs/operations.md lists the variables."""

import gc
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from django.utils.csp import CSP

from cms.guest.stylesheet import stylesheet_source
from deploy.runtime import mail
from deploy.settings.apps import INSTALLED_APPS, SHARED_APPS, TENANT_APPS  # noqa: F401
from deploy.settings.environment import env, installation

# Every process reads this first. Collecting less often speeds up its start, and its work.
gc.set_threshold(20_000)

# The platform's address. Restaurants are its subdomains, with the same scheme and port.
PLATFORM_URL: str = env.str("PLATFORM_URL", "https://localhost").lower().rstrip("/")
PLATFORM_DOMAIN: str = urlsplit(PLATFORM_URL).hostname or ""
_HTTPS = PLATFORM_URL.startswith("https:")

DEBUG = False
DEMO: bool = env.bool("REUNION_DEMO", False)  # set by `reunion demo`, which listens on loopback
SECRET_KEY = env.str("SECRET_KEY", "") or installation.secret("secret_key", length=32)
ALLOWED_HOSTS = ["*"]  # tenants.middleware answers 404 to any host that it does not know
TRUSTED_PROXIES: list[str] = env.str("TRUSTED_PROXIES", "").replace(",", " ").split()
ORIGIN_TRIAL_TOKEN: str = env.str("ORIGIN_TRIAL_TOKEN", "")
METRICS_TOKEN: str = env.str("METRICS_TOKEN", "")

ROOT_URLCONF = "deploy.http.urls.restaurant"
PLATFORM_URLCONF = "deploy.http.urls.platform"

# Every guest's request pays for each of these.
MIDDLEWARE = [
    "deploy.http.middleware.answer_machines",
    "deploy.http.middleware.trust_proxies",
    "django.middleware.security.SecurityMiddleware",
    "deploy.http.middleware.static_files",
    "tenants.middleware.route_by_host",
    "deploy.http.monitoring.observe",
    "django.middleware.csp.ContentSecurityPolicyMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "django.middleware.common.CommonMiddleware",
    "deploy.http.bodies.limit_bodies",
    "django.middleware.csrf.CsrfViewMiddleware",
    "deploy.http.middleware.staff_only",
    "deploy.http.repeats.ActOnce",
]
# These run only under STAFF_PATHS, and get no process_view hook. Guests have no session or user.
STAFF_PATHS = ("/admin/", "/console/")
STAFF_MIDDLEWARE = [
    "deploy.http.middleware.allow_admin_inline",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.locale.LocaleMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django_otp.middleware.OTPMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "axes.middleware.AxesMiddleware",
    "cms.staff.middleware.guard_admin",
]
SILENCED_SYSTEM_CHECKS = ["axes.W002"]  # it looks for its middleware in MIDDLEWARE alone

TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "APP_DIRS": True,
        "OPTIONS": {
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
            ]
        },
    }
]

# Data

# Until the embedded server has started, the address is a socket that nothing listens on.
_database = env.db_url_config(env.str("DATABASE_URL", "postgresql:///reunion"))
DATABASES = {
    "default": _database
    | {
        "ENGINE": "tenants.backend",
        "HOST": _database["HOST"] if env.str("DATABASE_URL", "") else str(installation.path),
        "CONN_MAX_AGE": 600,  # PostgreSQL remembers every schema that a connection has seen
        "CONN_HEALTH_CHECKS": True,
        "OPTIONS": {"connect_timeout": 5} | _database.get("OPTIONS", {}),
    }
}
DATABASE_ROUTERS = ["django_tenants.routers.TenantSyncRouter"]
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"
TENANT_MODEL = "tenants.Restaurant"
TENANT_DOMAIN_MODEL = "tenants.Domain"

_PER_RESTAURANT = {"KEY_FUNCTION": "django_tenants.cache.make_key"}
CACHES = {
    "default": {"BACKEND": "django.core.cache.backends.locmem.LocMemCache", **_PER_RESTAURANT},
    # One process cannot tell another that an image was replaced.
    "renditions": {"BACKEND": "django.core.cache.backends.dummy.DummyCache", **_PER_RESTAURANT},
}

MEDIA_ROOT = installation.media
MEDIA_URL = "/media/"
STATIC_URL = "/static/"
# The `reunion` command collects, hashes and compresses them. Otherwise they are read in place.
STATIC_ROOT = env.str("STATIC_ROOT", None)
WHITENOISE_USE_FINDERS = WHITENOISE_AUTOREFRESH = not STATIC_ROOT
STORAGES = {
    "default": {"BACKEND": "tenants.storage.RestaurantFileStorage"},
    "staticfiles": {
        "BACKEND": "whitenoise.storage.CompressedManifestStaticFilesStorage"
        if STATIC_ROOT
        else "django.contrib.staticfiles.storage.StaticFilesStorage"
    },
}
if _bucket := env.str("S3_BUCKET", ""):
    STORAGES["default"] = {"BACKEND": "tenants.s3.RestaurantS3Storage"}
    AWS_STORAGE_BUCKET_NAME = _bucket
    AWS_S3_ENDPOINT_URL = env.str("S3_ENDPOINT_URL", None)
    AWS_S3_REGION_NAME = env.str("S3_REGION", None)
    AWS_S3_ACCESS_KEY_ID = env.str("S3_ACCESS_KEY_ID", None)
    AWS_S3_SECRET_ACCESS_KEY = env.str("S3_SECRET_ACCESS_KEY", None)
    AWS_S3_FILE_OVERWRITE = False

# Jobs

CELERY_BROKER_URL: str = env.str("REDIS_URL", f"redis+socket://{installation.path}/no-broker")
if CELERY_BROKER_URL.startswith("rediss:"):  # or Kombu would take any certificate
    CELERY_BROKER_USE_SSL = {"ssl_cert_reqs": "required", "ssl_check_hostname": True}
CELERY_BROKER_TRANSPORT_OPTIONS = {
    "socket_connect_timeout": 1,
    "socket_timeout": 5,
    # Or a worker that cannot acknowledge its messages during an outage never asks for another.
    "ack_emulation": False,
}
CELERY_BROKER_CONNECTION_MAX_RETRIES = None
CELERY_BROKER_CONNECTION_RETRY_ON_STARTUP = True
CELERY_BEAT_SCHEDULER = "celery.beat:Scheduler"  # in memory: a sweep has no history to keep
CELERY_TASK_IGNORE_RESULT = True
CELERY_WORKER_ENABLE_REMOTE_CONTROL = False
CELERY_WORKER_HIJACK_ROOT_LOGGER = False
CELERY_WORKER_PREFETCH_MULTIPLIER = 1

# Mail and money

_mail_url = env.str("EMAIL_URL", "smtp://localhost:25")
MAILERS = {"default": mail.mailer(_mail_url)}
MAIL_PROVIDER: str = mail.provider_of(_mail_url)
ANYMAIL: dict[str, Any] = mail.anymail(_mail_url, env.str("EMAIL_WEBHOOK_SECRET", ""))
DEFAULT_FROM_EMAIL: str = env.str("DEFAULT_FROM_EMAIL", f"bookings@{PLATFORM_DOMAIN}")

STRIPE_SECRET_KEY: str = env.str("STRIPE_SECRET_KEY", "")
STRIPE_WEBHOOK_SECRET: str = env.str("STRIPE_WEBHOOK_SECRET", "")
STRIPE_ACCOUNT_WEBHOOK_SECRET: str = env.str("STRIPE_ACCOUNT_WEBHOOK_SECRET", "")
STRIPE_API_BASE: str = env.str("STRIPE_API_BASE", "")
WHATSAPP_API_BASE: str = env.str("WHATSAPP_API_BASE", "")

# Safety

# Nothing from elsewhere, and nothing inline, but see middleware.allow_admin_inline.
SECURE_CSP: dict[str, list[str]] = {
    "default-src": [CSP.SELF],
    "img-src": [CSP.SELF, "data:", "blob:"],
    "object-src": [CSP.NONE],
    "base-uri": [CSP.SELF],
    "frame-ancestors": [CSP.SELF],
    # Browsers apply this to the redirect that follows a form, as to Checkout.
    "form-action": [CSP.SELF, STRIPE_API_BASE or "https://*.stripe.com"],
    "style-src": [CSP.SELF, stylesheet_source()],
}
SECURE_PROXY_SSL_HEADER = ("HTTP_X_FORWARDED_PROTO", "https")  # see middleware.trust_proxies
SECURE_SSL_REDIRECT = _HTTPS
# `reunion serve` asks for them on localhost too, where browsers take them without HTTPS.
SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = _HTTPS or env.bool("SECURE_COOKIES", False)
SECURE_HSTS_SECONDS = 365 * 24 * 3600 if _HTTPS else 0
SECURE_HSTS_INCLUDE_SUBDOMAINS = SECURE_HSTS_PRELOAD = _HTTPS
# A browser lets no sibling subdomain, and so no other restaurant, set a cookie with this prefix.
SESSION_COOKIE_NAME = "__Host-session" if SESSION_COOKIE_SECURE else "sessionid"
CSRF_COOKIE_NAME = "__Host-csrftoken" if CSRF_COOKIE_SECURE else "csrftoken"
BOOKINGS_COOKIE_NAME = "__Host-bookings" if CSRF_COOKIE_SECURE else "bookings"
CSRF_FAILURE_VIEW = "cms.guest.views.errors.csrf_failure"
MESSAGE_STORAGE = "django.contrib.messages.storage.session.SessionStorage"
DATA_UPLOAD_MAX_NUMBER_FIELDS = 5000  # a long festival's grid is one form

AUTHENTICATION_BACKENDS = [
    "axes.backends.AxesStandaloneBackend",
    "django.contrib.auth.backends.ModelBackend",
]
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": f"django.contrib.auth.password_validation.{name}Validator"}
    for name in ("UserAttributeSimilarity", "MinimumLength", "CommonPassword", "NumericPassword")
]
LOGIN_URL = "wagtailadmin_login"
AXES_LOCKOUT_PARAMETERS = [["username", "ip_address"]]
AXES_CLIENT_IP_CALLABLE = "tenants.addresses.client_address"
AXES_FAILURE_LIMIT = 5
AXES_COOLOFF_TIME = 0.25  # hours
AXES_RESET_ON_SUCCESS = True
AXES_ENABLE_ADMIN = False

# Language

LANGUAGE_CODE = "en"
LANGUAGES = [("en", "English"), ("zh-hans", "简体中文")]
LOCALE_PATHS = [Path(__file__).parents[2] / "cms" / "locale"]
TIME_ZONE = "UTC"

# Wagtail

WAGTAIL_SITE_NAME = "Reunion"
WAGTAIL_ENABLE_UPDATE_CHECK = False
WAGTAIL_ENABLE_WHATS_NEW_BANNER = False
WAGTAIL_GRAVATAR_PROVIDER_URL = None
WAGTAIL_EMAIL_MANAGEMENT_ENABLED = False  # a person's email is their sign-in
WAGTAIL_USER_TIME_ZONES = [TIME_ZONE]  # no choice: staff see the outlet's time
WAGTAILADMIN_USER_PASSWORD_RESET_FORM = "cms.staff.forms.ResetForm"
WAGTAIL_WORKFLOW_ENABLED = False
WAGTAILADMIN_COMMENTS_ENABLED = False
WAGTAILADMIN_PERMITTED_LANGUAGES = LANGUAGES
WAGTAIL_AUTOSAVE_INTERVAL = 0  # a half-typed name would give a new set its short code
# Matching by substring, as PostgreSQL's own search does not split Chinese words.
WAGTAILSEARCH_BACKENDS = {"default": {"BACKEND": "wagtail.search.backends.database.fallback"}}
WAGTAILIMAGES_IMAGE_FORM_BASE = "cms.owner.forms.picture.PictureForm"
WAGTAILIMAGES_MAX_UPLOAD_SIZE = 40 * 1024 * 1024
WAGTAILIMAGES_MAX_IMAGE_PIXELS = 64_000_000
WAGTAILIMAGES_EXTENSIONS = ["avif", "gif", "heic", "heif", "jfif", "jpeg", "jpg", "png", "webp"]
SILENCED_SYSTEM_CHECKS += ["wagtailadmin.W003"]  # no one base URL fits every restaurant

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {"json": {"()": "deploy.http.logs.JsonFormatter"}},
    "handlers": {"stderr": {"class": "logging.StreamHandler", "formatter": "json"}},
    "root": {"handlers": ["stderr"], "level": "WARNING"},
    "loggers": {
        "django": {"handlers": [], "level": "ERROR"},
        "axes": {"level": "ERROR"},  # it would quote what was typed as a name
        "pywa": {"level": "ERROR"},  # it would give advice at each timeout
        "pypdf": {"level": "CRITICAL"},  # it would quote a guest's damaged file
        "reunion.requests": {"level": "INFO"},
    },
}
