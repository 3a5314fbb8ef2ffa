from django.apps import AppConfig


class DeskScreensConfig(AppConfig):
    name = "cms.desk"
