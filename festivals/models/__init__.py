from festivals.models.a_la_carte import ALaCarte
from festivals.models.festival import Day, Festival
from festivals.models.grid import DaySitting, Seating, Sitting, Slot, Window
from festivals.models.menu import AddOn, Course, MenuDay, SetMenu, TakeawayItem
from festivals.models.offer import Offer
from festivals.models.restaurant import Outlet, Profile

__all__ = [
    "ALaCarte",
    "AddOn",
    "Course",
    "Day",
    "DaySitting",
    "Festival",
    "MenuDay",
    "Offer",
    "Outlet",
    "Profile",
    "Seating",
    "SetMenu",
    "Sitting",
    "Slot",
    "TakeawayItem",
    "Window",
]
