"""What stopping a job would cost it, or did."""

from datetime import datetime

import msgspec


class Checkpoint(msgspec.Struct, frozen=True):
    # Work since then is unsaved.
    at: datetime
    # None if it has nothing to go back to.
    step: int | None
    # False for the one that this run was restored from.
    is_own: bool

    def told(self, now: datetime) -> str:
        age = minutes((now - self.at).total_seconds())
        if self.is_own:
            return f"Its last durable checkpoint, of step {self.step:,}, is {age} old."
        if self.step is None:
            return f"It has reported no checkpoint in {age} of work."
        return f"It has saved nothing in the {age} since it was restored at step {self.step:,}."


class Lost(msgspec.Struct, frozen=True):
    seconds: float
    gpu_hours: float
    # False until the job has shown which checkpoint it goes on from.
    is_final: bool


def minutes(seconds: float) -> str:
    hours, rest = divmod(round(max(seconds, 0) / 60), 60)
    return (
        " ".join(filter(None, (f"{hours:,} h" * bool(hours), f"{rest} min" * bool(rest)))) or "under a minute"
    )
