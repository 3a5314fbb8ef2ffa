"""The stand-in for WhatsApp's Cloud API. It reaches no phone."""

from deploy.standin.whatsapp.world import WhatsApp

__all__ = ["WhatsApp"]
