"""Looking at the disk and git for what a call would lose. Nothing here writes or runs the call."""

from sayso.look.calls import Look, disk_of, look_at, place_of, read_only_text
from sayso.look.preview import preview_of, shows_more
from sayso.look.stakes import LOCAL_HARMS, Step, Worth
from sayso.look.survey import Workplace

__all__ = [
    "LOCAL_HARMS",
    "Look",
    "Step",
    "Workplace",
    "Worth",
    "disk_of",
    "look_at",
    "place_of",
    "preview_of",
    "read_only_text",
    "shows_more",
]
