import gc
import os
from importlib import import_module

from django.core.wsgi import get_wsgi_application
from django.urls import get_resolver

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "deploy.settings")

application = get_wsgi_application()

# Import every view now, not during a guest's request, and spare the collector all that.
get_resolver().reverse_dict  # noqa: B018
import_module("webmcp.remote")
gc.freeze()
