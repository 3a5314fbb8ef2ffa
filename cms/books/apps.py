from django.apps import AppConfig


class BookScreensConfig(AppConfig):
    name = "cms.books"
    label = "book_screens"
