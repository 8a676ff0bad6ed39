"""What the agent sends. Agents and servers of different releases meet, so only add fields, with defaults."""

from typing import Annotated

import msgspec
from msgspec import Meta

Count = Annotated[int, Meta(ge=0, le=2**53)]
# Ten years, either way.
Seconds = Annotated[float, Meta(ge=-3.2e8, le=3.2e8)]
Name = Annotated[str, Meta(max_length=253, pattern=r"\A[!-~]*\Z")]
BootId = Annotated[str, Meta(max_length=64, pattern=r"\A[!-~]*\Z")]
Text = Annotated[str, Meta(max_length=500, pattern=r"\A[^\x00]*\Z")]


class Line(msgspec.Struct, array_like=True):
    """A kernel message and its repeats. Times are the kernel's own, in microseconds."""

    message: str
    first_time: Count
    last_time: Count
    last_number: Count
    count: Annotated[int, Meta(ge=1, le=2**32)] = 1


class Batch(msgspec.Struct, omit_defaults=True):
    """The kernel numbers its lines. A batch accounts for every one from `first` to `last`."""

    boot_id: BootId
    first: Count
    last: Count
    lines: list[Line]
    # Overwritten before they were read, or left out to spare the spool.
    lost: Count = 0
    # Seconds from the kernel's time zero to the sending. No time of day is needed, so none can be wrong.
    age: Seconds = 0


class Gpu(msgspec.Struct, frozen=True, omit_defaults=True):
    """None is unknown."""

    uuid: BootId
    index: Annotated[int, Meta(ge=0, le=9999)] | None = None
    pci: Text = ""
    model: Text = ""
    serial: Text = ""
    driver: Text = ""
    firmware: Text = ""
    corrected: Count | None = None
    uncorrected: Count | None = None
    uncorrected_ever: Count | None = None
    remapped_rows: Count | None = None
    remap_pending: bool | None = None
    remap_failed: bool | None = None
    sram_threshold: bool | None = None
    recovery_action: Text | None = None


class Port(msgspec.Struct, frozen=True, omit_defaults=True):
    # As in mlx5_0/1.
    name: Name
    state: Text
    physical: Text = ""
    layer: Text = ""
    model: Text = ""
    gigabits: Annotated[float, Meta(ge=0, le=1e6)] = 0
    counters: Annotated[dict[Name, Count], Meta(max_length=32)] = {}
    # Counters that never rest, and soon outgrow a `Count`.
    traffic: Annotated[dict[Name, Annotated[float, Meta(ge=0, le=2e19)]], Meta(max_length=8)] = {}


class Readings(msgspec.Struct, frozen=True, omit_defaults=True):
    gpus: Annotated[list[Gpu], Meta(max_length=64)] = []
    # The PCI addresses of GPUs that nvidia-smi cannot reach.
    lost: Annotated[list[Text], Meta(max_length=64)] = []
    smi_problem: Text = ""
    ports: Annotated[list[Port], Meta(max_length=128)] = []


class Report(msgspec.Struct, omit_defaults=True):
    cluster: Name
    node: Name
    boot_id: BootId
    version: Name
    # The node's time of day, only so that a wrong one can be shown.
    clock: Annotated[float, Meta(ge=-1e11, le=1e11)]
    next_seconds: Annotated[int, Meta(ge=1, le=86_400)]
    kernel_problem: Text = ""
    # What still waits after these batches.
    spool_bytes: Count = 0
    batches: Annotated[list[Batch], Meta(max_length=1000)] = []
    readings: Readings | None = None
