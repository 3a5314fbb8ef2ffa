from festivals.models.festival import Day, Festival
from festivals.models.grid import DaySitting, Seating, Sitting, Slot, Window
from festivals.models.menu import AddOn, Course, MenuDay, SetMenu, TakeawayItem
from festivals.models.restaurant import Outlet, Profile

__all__ = [
    "AddOn",
    "Course",
    "Day",
    "DaySitting",
    "Festival",
    "MenuDay",
    "Outlet",
    "Profile",
    "Seating",
    "SetMenu",
    "Sitting",
    "Slot",
    "TakeawayItem",
    "Window",
]
