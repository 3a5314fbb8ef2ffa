"""Bare Django, with no middleware: the least that a page, a query and a transaction can cost."""

import os

import django
import environ
from django.conf import settings
from django.core.wsgi import get_wsgi_application
from django.db import models, transaction
from django.http import HttpResponse, JsonResponse
from django.urls import path

settings.configure(
    ALLOWED_HOSTS=["*"],
    DATABASES={"default": environ.Env().db_url("FLOOR_DATABASE") | {"CONN_MAX_AGE": None}},
    ROOT_URLCONF=__name__,
    SECRET_KEY=os.urandom(8).hex(),
)
django.setup()

PAGE = b"x" * 20_000


class Slot(models.Model):
    id = models.BigAutoField(primary_key=True)
    tables = models.IntegerField()
    sold = models.IntegerField()

    class Meta:
        app_label = "floor"


class Sale(models.Model):
    id = models.BigAutoField(primary_key=True)
    slot = models.ForeignKey(Slot, models.CASCADE)

    class Meta:
        app_label = "floor"


def page(request):
    return HttpResponse(PAGE)


def query(request, pk):
    return JsonResponse(Slot.objects.values("tables", "sold").get(pk=pk))


@transaction.atomic
def sell(request, pk):
    slot = Slot.objects.select_for_update().get(pk=pk)
    slot.sold = Sale.objects.filter(slot=slot).count() + 1
    Sale.objects.create(slot=slot)
    slot.save(update_fields=["sold"])
    return JsonResponse({"sold": slot.sold})


urlpatterns = [path("page", page), path("query/<int:pk>", query), path("sell/<int:pk>", sell)]
application = get_wsgi_application()
