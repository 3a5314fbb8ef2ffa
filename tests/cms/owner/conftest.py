import pytest
from django.core.signals import request_finished

from tenants.context import current_restaurant_or_none
from tenants.versions import refresh_restaurant


@pytest.fixture(autouse=True)
def _see_each_edit():
    """A test holds its own copy of the restaurant, whose version a request's edit outdates."""

    def refresh(**_signal):
        if current_restaurant_or_none():
            refresh_restaurant()

    request_finished.connect(refresh)
    yield
    request_finished.disconnect(refresh)
