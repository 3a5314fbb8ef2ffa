from django.apps import AppConfig


class DeskConfig(AppConfig):
    name = "booking.desk"
    label = "booking_desk"
