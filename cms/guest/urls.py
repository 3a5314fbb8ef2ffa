from django.urls import URLPattern, URLResolver, include, path

from cms.guest.holders import guarded
from cms.guest.views import (
    agents,
    choose,
    crawlers,
    family,
    home,
    invited,
    lookup,
    order,
    paper,
    payment,
    reservation,
    review,
    takeaway,
    waitlist,
)

app_name = "guest"

_reservation = [
    path("", reservation.manage, name="manage"),
    path("confirmation/", reservation.confirmation, name="confirmation"),
    path("change/", order.change, name="change"),
    path("cancel/", reservation.cancel, name="cancel"),
    path("pay/", payment.pay, name="pay"),
    path("paid/", payment.paid, name="paid"),
    path("transfer/", payment.transfer, name="transfer"),
    path("receipts/", payment.receipts, name="receipts"),
    path("accept/", reservation.accept_offer, name="accept"),
    path("decline/", invited.decline, name="decline"),
    path("next-year/", invited.next_year, name="next_year"),
    path("invitation.ics", reservation.calendar_file, name="invitation"),
]

# A reference and phone show a booking and pay for it. A change or a cancellation that they begin
# is only a review, which asks for a code.
_BY_LOOKUP = {"manage", "confirmation", "pay", "paid", "transfer", "change", "cancel"}

_festival: list[URLPattern | URLResolver] = [
    path("", home.front, name="page"),
    path("days/", home.days, name="days"),
    path("book/", order.book, name="book"),
    path("takeaway/", takeaway.shop, name="takeaway"),
    path("choose/", choose.choose, name="choose"),
    path("view/", agents.locate, name="locate"),
    path("inspector/", agents.inspector, name="inspector"),
    path("find/", lookup.lookup, name="lookup"),
    path("review/<str:token>/", review.review_view, name="review"),
    path("r/<str:token>/", include(guarded(_reservation, by_lookup=_BY_LOOKUP))),
    path("family/<str:token>/", family.card, name="family"),
    path("family/<str:token>/calendar.ics", family.calendar_file, name="family_calendar"),
    path("paper/<str:token>/", paper.paper, name="paper"),
    path("waitlist/", waitlist.join, name="join_waitlist"),
    path("waitlist/<str:token>/", waitlist.place, name="waitlist"),
]

urlpatterns = [
    path("<slug:festival>/", include(_festival)),
    path("", home.root, name="root"),
    path("robots.txt", crawlers.robots, name="robots"),
    path("sitemap.xml", crawlers.sitemap, name="sitemap"),
]
