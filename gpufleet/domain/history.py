"""A fleet's past, as a team kept it before gpufleet. These are stored, so only add fields, with defaults."""

from datetime import datetime
from enum import StrEnum

import msgspec

# So many cards that leave a node together were on one tray.
TRAY_CARDS = 4


class Part(StrEnum):
    GPU = "gpu"
    # A board with several GPUs, most of which are usually sound.
    TRAY = "tray"
    NODE = "node"
    OTHER = "other"


class Entry(msgspec.Struct, frozen=True, omit_defaults=True):
    """An outage, a replacement, or both."""

    node: str
    started_at: datetime
    # With none, it is still down if `is_open`, and otherwise of unknown length.
    ended_at: datetime | None = None
    is_open: bool = False
    is_outage: bool = True
    is_planned: bool = False
    cause: str = ""
    replaced: Part | None = None
    serial: str = ""
    # How many GPUs were replaced, one by one.
    cards: int = 1


class Listed(msgspec.Struct, frozen=True, omit_defaults=True):
    """A line of a list of all nodes, which names the survivors too."""

    node: str
    facts: dict[str, str] = {}
    gpus: int | None = None
    since: datetime | None = None
