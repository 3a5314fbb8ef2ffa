"""The mail that lets a person choose a password. It is in both languages, as theirs is unknown."""

from django.conf import settings
from django.contrib.auth.models import User
from django.contrib.auth.tokens import default_token_generator
from django.core.mail import EmailMultiAlternatives
from django.template.loader import render_to_string
from django.utils.http import urlsafe_base64_encode

from booking.messages.envelope import post
from festivals.text import Text
from tenants.context import current_restaurant
from tenants.jobs.kinds import Lane, job

_INVITED = Text("You are invited to {restaurant} on Reunion", "邀请您使用{restaurant}的团圆后台")
_RESET = Text("Choose a new password for {restaurant}", "重设{restaurant}后台的密码")


def password_link(user: User) -> str:
    uid = urlsafe_base64_encode(str(user.pk).encode())
    token = default_token_generator.make_token(user)
    return current_restaurant().url(f"/admin/welcome/{uid}/{token}/")


@job("mail.password_link", Lane.MESSAGES, seconds=90)
def send_password_link(*, user_id: int) -> None:
    """An invitation for someone who has no password yet, and a reset for anyone else."""
    user = User.objects.filter(pk=user_id, is_active=True).first()
    if user is None:
        return
    restaurant, invited = current_restaurant(), not user.has_usable_password()
    title = Text(restaurant.name, restaurant.name_zh)
    heading = (_INVITED if invited else _RESET).fill(restaurant=title)
    context = {
        "heading": heading,
        "invited": invited,
        "email": user.email,
        "link": password_link(user),
        "admin": restaurant.url("/admin/"),
        "days": settings.PASSWORD_RESET_TIMEOUT // 86400,
    }
    body = render_to_string("staff/mail/password.txt", context)
    message = EmailMultiAlternatives(str(heading), body, to=[user.email])
    message.attach_alternative(render_to_string("staff/mail/password.html", context), "text/html")
    post(message)
