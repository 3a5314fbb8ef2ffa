"""Bare Django, with no middleware or ORM: the least that a page or a query can cost."""

import os

import environ
from django.conf import settings
from django.core.wsgi import get_wsgi_application
from django.db import connection, transaction
from django.http import HttpResponse, JsonResponse
from django.urls import path

from deploy.http.front.server import Front
from deploy.http.front.threads import Threads

settings.configure(
    ALLOWED_HOSTS=["*"],
    DATABASES={"default": environ.Env().db_url("FLOOR_DATABASE") | {"CONN_MAX_AGE": None}},
    ROOT_URLCONF=__name__,
    SECRET_KEY=os.urandom(8).hex(),
)

PAGE = b"x" * 20_000


def page(request):
    return HttpResponse(PAGE)


def query(request, pk):
    with connection.cursor() as cursor:
        cursor.execute("SELECT tables, sold FROM floor_slot WHERE id = %s", [pk])
        tables, sold = cursor.fetchone()
    return JsonResponse({"tables": tables, "sold": sold})


@transaction.atomic
def sell(request, pk):
    with connection.cursor() as cursor:
        cursor.execute("SELECT tables FROM floor_slot WHERE id = %s FOR UPDATE", [pk])
        cursor.execute("SELECT count(*) + 1 FROM floor_sale WHERE slot_id = %s", [pk])
        [sold] = cursor.fetchone()
        cursor.execute("INSERT INTO floor_sale (slot_id) VALUES (%s)", [pk])
        cursor.execute("UPDATE floor_slot SET sold = %s WHERE id = %s", [sold, pk])
    return JsonResponse({"sold": sold})


urlpatterns = [path("page", page), path("query/<int:pk>", query), path("sell/<int:pk>", sell)]
threads = Threads()
application = Front(get_wsgi_application(), lambda _: threads, most_bytes=1000)
