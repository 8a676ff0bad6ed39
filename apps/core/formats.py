"""Times as people read them. static/js/time.js writes ages the same way."""

import math
from datetime import datetime, timedelta

from django.utils import timezone

_UNITS = [("d", 86400), ("h", 3600), ("min", 60), ("s", 1)]


def duration(span: timedelta | float, *, units: int = 2) -> str:
    """The largest unit and those next below it, rounded down: `2 h 5 min`."""
    seconds = int(abs(span.total_seconds() if isinstance(span, timedelta) else span))
    parts = []
    for name, size in [unit for unit in _UNITS if unit[1] <= seconds][:units]:
        count, seconds = divmod(seconds, size)
        if count:
            parts.append(f"{count} {name}")
    return " ".join(parts) or "0 s"


def age(moment: datetime) -> str:
    seconds = (timezone.now() - moment).total_seconds()
    if abs(seconds) < 2:
        return "just now"
    return f"{duration(seconds, units=1)} ago" if seconds > 0 else f"in {duration(seconds, units=1)}"


def brief(seconds: float) -> str:
    if seconds >= 100:
        return duration(seconds)
    return f"{seconds:.3g} s" if seconds >= 0.9995 else f"{1000 * seconds:.3g} ms"


def number(value: float) -> str:
    """Three figures that count, or all of a whole number."""
    if math.isinf(value):
        return "∞"
    if value and not 1e-4 <= abs(value) < 1e9:
        return f"{value:.2e}".replace("e-0", "e-").replace("e+0", "e").replace("e+", "e")
    return f"{value:,.0f}" if abs(value) >= 100 else f"{value:.3g}"
