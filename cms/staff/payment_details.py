"""Every owner hears when guests' money is sent somewhere else, whoever made the change."""

from django.contrib.auth.models import User
from django.core.mail import EmailMessage
from django.template.loader import render_to_string

from booking.messages.envelope import post
from cms.staff.roles import owners
from festivals.models import Profile
from festivals.text import Text
from tenants.context import current_restaurant
from tenants.jobs.kinds import Lane, job
from tenants.jobs.queue import enqueue

TRANSFER_DETAILS = Text("changed the transfer details", "更改了转账资料")
TRANSFER_QR = Text("changed the transfer QR code", "更改了转账二维码")
STRIPE_OPENED = Text("began to connect a new Stripe account", "开始连接新的 Stripe 账户")
STRIPE_LEFT = Text("disconnected the Stripe account", "断开了 Stripe 账户")


def tell_owners(what: Text, *, by: User) -> None:
    """The addresses are read now, so that removing an owner next does not keep it from them."""
    for email in owners().values_list("email", flat=True):
        enqueue(send_warning, to=email, what=what, by=by.username)


def tell_owners_of_edit(before: Profile, after: Profile, *, by: User) -> None:
    if (before.transfer_text, before.paynow_id) != (after.transfer_text, after.paynow_id):
        tell_owners(TRANSFER_DETAILS, by=by)
    if before.transfer_qr_id != after.transfer_qr_id:
        tell_owners(TRANSFER_QR, by=by)


@job("mail.payment_details", Lane.MESSAGES, seconds=90)
def send_warning(*, to: str, what: list[str], by: str) -> None:
    profile = Profile.objects.get()
    context = {
        "what": Text(*what),
        "by": by,
        "transfer": profile.transfer_text,
        "paynow": profile.paynow_id,
        "settings": current_restaurant().url("/admin/restaurant/"),
    }
    subject = Text("Your payment details have changed", "收款资料已更改")
    body = render_to_string("staff/mail/payment_details.txt", context)
    post(EmailMessage(str(subject), body, to=[to]))
