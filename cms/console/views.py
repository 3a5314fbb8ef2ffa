"""The console's screens, and the buttons on them."""

from django.conf import settings
from django.contrib import messages
from django.core.exceptions import ValidationError
from django.core.paginator import Paginator
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from cms.console import overview, owners
from cms.console.forms import RestaurantForm, SearchForm
from tenants import domains, onboarding
from tenants.jobs import queue
from tenants.models import Domain, Job, Restaurant
from tenants.schemas import migration_progress
from tenants.versions import change_restaurant

PER_PAGE = 25


def restaurants(request: HttpRequest) -> HttpResponse:
    form = SearchForm(request.GET)
    search = form.cleaned_data["q"] if form.is_valid() else ""
    page = Paginator(overview.restaurants(search), PER_PAGE).get_page(request.GET.get("page"))
    bookings = overview.bookings(page)
    context = {
        "page": page,
        "rows": [(each, bookings.get(each.pk)) for each in page],
        "search": search,
        "lag_minutes": int(queue.lag().total_seconds() // 60),
    }
    return render(request, "console/restaurants.html", context)


def not_found(request: HttpRequest, exception: Exception) -> HttpResponse:
    return render(request, "console/not_found.html", status=404)


def onboard(request: HttpRequest) -> HttpResponse:
    form = RestaurantForm(request.POST if request.method == "POST" else None)
    if form.is_valid():
        try:
            with transaction.atomic():
                added = onboarding.register(**form.cleaned_data)
                onboarding.begin(added)
        except ValidationError as error:
            form.add_error(None, error)
        else:
            return redirect("console:restaurant", added.slug)
    return render(request, "console/onboard.html", {"form": form})


def restaurant(request: HttpRequest, slug: str, **typed: str) -> HttpResponse:
    shown = get_object_or_404(overview.restaurants(), slug=slug)
    troubled = shown.jobs.exclude(state=Job.State.DONE).exclude(error="")
    jobs = troubled.order_by("state", "-pk")[:PER_PAGE]
    context: dict[str, object] = {"restaurant": shown, "jobs": jobs}
    if not shown.ready:
        context["progress"] = migration_progress(shown.schema_name)
        return render(request, "console/setting_up.html", context)
    context |= {
        "bookings": overview.bookings([shown])[shown.pk],
        "platform_domain": settings.PLATFORM_DOMAIN,
        "owners": owners.emails_of(shown),
        "typed": typed,
    }
    return render(request, "console/restaurant.html", context)


@require_POST
def set_up_again(request: HttpRequest, slug: str) -> HttpResponse:
    unfinished = Restaurant.objects.filter(slug=slug, ready=False).first()
    if unfinished:
        onboarding.begin(unfinished)
    return redirect("console:restaurant", slug)


@require_POST
def set_suspended(request: HttpRequest, slug: str, suspended: bool) -> HttpResponse:
    change_restaurant(get_object_or_404(Restaurant, slug=slug), suspended=suspended)
    messages.success(request, f"New bookings are {'stopped' if suspended else 'open again'}.")
    return redirect("console:restaurant", slug)


@require_POST
def retry_jobs(request: HttpRequest, slug: str, pk: int | None = None) -> HttpResponse:
    theirs = get_object_or_404(Restaurant, slug=slug).jobs.all()
    count = queue.retry(theirs if pk is None else theirs.filter(pk=pk))
    messages.success(request, f"Trying {count} again.")
    return redirect("console:restaurant", slug)


@require_POST
def let_owner_in(request: HttpRequest, slug: str) -> HttpResponse:
    email = request.POST.get("email", "")
    theirs = get_object_or_404(Restaurant, slug=slug, ready=True)
    if "sure" not in request.POST:
        return render(request, "console/let_owner_in.html", {"restaurant": theirs, "email": email})
    try:
        owners.let_in(theirs, email)
    except ValidationError as error:
        messages.error(request, error.messages[0])
        return restaurant(request, slug)
    messages.success(request, f"A password link is on its way to {email}.")
    return redirect("console:restaurant", slug)


@require_POST
def add_domain(request: HttpRequest, slug: str) -> HttpResponse:
    name = request.POST.get("name", "")
    try:
        domains.add_domain(get_object_or_404(Restaurant, slug=slug), name)
    except ValidationError as error:
        messages.error(request, error.messages[0])
        return restaurant(request, slug, domain=name)
    return redirect("console:restaurant", slug)


@require_POST
def change_domain(request: HttpRequest, slug: str, pk: int) -> HttpResponse:
    domain = get_object_or_404(Domain, restaurant__slug=slug, pk=pk)
    try:
        match request.POST.get("action"):
            case "verify":
                domains.verify(domain)
                messages.success(request, f"{domain} is verified, and is now served.")
            case "primary":
                domains.make_primary(domain)
                messages.success(request, f"Links and mail now use {domain}.")
            case "token":
                domains.set_origin_trial_token(domain, request.POST.get("token", "").strip())
                messages.success(request, f"The token for {domain} is saved.")
            case "remove" | "forget" if domain.verified_at and "sure" not in request.POST:
                return render(request, "console/remove_domain.html", {"domain": domain})
            case "remove" | "forget" as action:
                domains.remove(domain, for_good=action == "forget")
                fate = "now only forwards old links" if domain.pk else "is no longer served"
                messages.success(request, f"{domain} {fate}.")
    except ValidationError as error:
        messages.error(request, error.messages[0])
    return redirect("console:restaurant", slug)
