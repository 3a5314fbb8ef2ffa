from booking.guests.families import gather_families
from tenants.models import Restaurant
from tenants.onboarding import step


@step
def build_families(restaurant: Restaurant, owner_email: str) -> None:
    """From the bookings that an upgraded restaurant has already."""
    gather_families()
