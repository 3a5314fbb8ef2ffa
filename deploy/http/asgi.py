"""What the web server runs: Django, behind the front."""

import gc
import os
from functools import partial
from importlib import import_module

from django.conf import settings
from django.core.wsgi import get_wsgi_application
from django.urls import get_resolver

from deploy.http.front.server import Front
from deploy.http.front.threads import THREADS, Threads
from tenants.gate import Gate

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "deploy.settings")
django = get_wsgi_application()

from deploy.http.bodies import MOST_BYTES  # noqa: E402  these two need the models loaded
from tenants.storage import bucket_gate  # noqa: E402


def _threads(*, at_the_bucket: int) -> Threads:
    gate = Gate(at_once=at_the_bucket, queue_seconds=0.5)
    return Threads(on_start=partial(bucket_gate.set, gate))


_pages = _threads(at_the_bucket=THREADS // 2)
# A picture from a bucket is nearly all waiting, and a page asks for many.
_has_bucket = hasattr(settings, "AWS_STORAGE_BUCKET_NAME")
_pictures = _threads(at_the_bucket=THREADS) if _has_bucket else _pages

application = Front(
    django,
    lambda path: _pictures if path.startswith(settings.MEDIA_URL) else _pages,
    most_bytes=MOST_BYTES,
)

# Import every view now, not during a guest's request, and spare the collector all that.
get_resolver().reverse_dict  # noqa: B018
import_module("webmcp.remote")
if _has_bucket:
    import_module("tenants.s3")
gc.freeze()
