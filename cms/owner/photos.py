"""Who may do what under Photos."""

from collections.abc import Collection
from typing import Any

from django.db.models import QuerySet
from wagtail.images.models import Image
from wagtail.permission_policies.collections import CollectionOwnershipPermissionPolicy
from wagtail.permissions import register_permission_policy

from festivals.models import Profile


class PhotosPolicy(CollectionOwnershipPermissionPolicy):
    """Guests pay to the transfer QR code, so Photos neither lists, replaces nor deletes it.

    An owner chooses another in the restaurant's settings, and the other owners are told.
    """

    def user_has_any_permission_for_instance(
        self, user: Any, actions: Collection[str], instance: Image
    ) -> bool:
        if _alters(actions) and Profile.objects.filter(transfer_qr=instance).exists():
            return False
        return bool(super().user_has_any_permission_for_instance(user, actions, instance))

    def instances_user_has_any_permission_for(
        self, user: Any, actions: Collection[str]
    ) -> QuerySet[Image]:
        images: QuerySet[Image] = super().instances_user_has_any_permission_for(user, actions)
        in_use = Profile.objects.exclude(transfer_qr=None).values("transfer_qr")
        return images.exclude(pk__in=in_use) if _alters(actions) else images


def _alters(actions: Collection[str]) -> bool:
    return "choose" not in actions


def guard_photos() -> None:
    policy = PhotosPolicy(Image, owner_field_name="uploaded_by_user")
    register_permission_policy(Image, policy, exact_class=True)  # which wins over Wagtail's own
