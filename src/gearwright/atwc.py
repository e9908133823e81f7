"""The rules of clockwork technology in Against the Wicked City."""

from gearwright.systems.atwc.attempt import Attempt
from gearwright.systems.atwc.tech import Rating

__all__ = ["Attempt", "Rating"]
