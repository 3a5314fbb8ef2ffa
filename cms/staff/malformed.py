"""Wagtail trusts the ids and counts that its own scripts send, and crashes on any others."""

from collections.abc import Callable
from typing import Any

from django.core.exceptions import BadRequest
from django.http import HttpRequest, HttpResponse
from django.template.response import SimpleTemplateResponse
from django.urls import NoReverseMatch
from django.utils.datastructures import MultiValueDictKeyError
from wagtail.search.backends.base import FilterFieldError

View = Callable[..., HttpResponse]

# Python's own message cuts a long value short.
_QUOTED = 100


def refusing_malformed(view: View) -> View:
    """Answer 400 to a missing field, or a value that cannot be read. Other errors are ours."""

    def refusing(request: HttpRequest, *parts: Any, **named: Any) -> HttpResponse:
        try:
            response = view(request, *parts, **named)
            if isinstance(response, SimpleTemplateResponse):
                response.render()  # a chooser reads its id only now
        except (MultiValueDictKeyError, FilterFieldError) as error:  # or a tag with a search
            raise BadRequest from error
        except (ValueError, NoReverseMatch) as error:  # it takes a bare `next` for a view's name
            fields = [*request.GET.lists(), *request.POST.lists()]
            sent = [*parts, *named.values(), *(value for _, values in fields for value in values)]
            if any(_is_about(error, value) for value in sent if isinstance(value, str)):
                raise BadRequest from error
            raise
        return response

    return refusing


def _is_about(error: Exception, value: str) -> bool:
    mentions = (repr(value)[:_QUOTED], f"'{value}'", f"value has {len(value)} digits")
    return any(each in str(error) for each in mentions)
