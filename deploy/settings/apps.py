"""Which apps have tables in the public schema, and which in each restaurant's."""

# Operators sign in to the public schema and staff to their restaurant's, so both have these.
_SIGN_IN = [
    "django.contrib.auth",
    "django.contrib.sessions",
    "django_otp",
    "django_otp.plugins.otp_totp",
    "django_otp.plugins.otp_static",
    "axes",
]

SHARED_APPS = [
    "django_tenants",
    "tenants",
    "cms.console",
    # One table for all schemas, because Django caches its ids for the whole process.
    "django.contrib.contenttypes",
    "django.contrib.messages",
    "django.contrib.postgres",
    "django.contrib.staticfiles",
    "django_htmx",  # for its copy of htmx
    *_SIGN_IN,
]

# Reunion's come first, so that their templates override Wagtail's.
TENANT_APPS = [
    "cms.guest",
    "cms.privacy",
    "cms.money",
    "cms.staff",
    "cms.owner",
    "cms.books",
    "cms.families",
    "cms.whatsapp",
    "webmcp",
    "cms.desk",
    "booking.spreadsheets",
    "booking",
    "booking.desk",
    "festivals",
    "wagtail.snippets",
    "wagtail.users",  # for its profiles; cms.staff.routes closes its screens
    "wagtail.images",
    "wagtail.search",
    "wagtail.admin",
    "wagtail",
    "modelcluster",
    "taggit",
    *_SIGN_IN,
]

INSTALLED_APPS = list(dict.fromkeys(TENANT_APPS + SHARED_APPS))
