from django import template

from festivals.text import Text
from tenants.context import current_restaurant

register = template.Library()


@register.simple_tag
def restaurant_title() -> Text:
    restaurant = current_restaurant()
    return Text(restaurant.name, restaurant.name_zh)


@register.simple_tag
def is_suspended() -> bool:
    return current_restaurant().suspended
