"""Ranks, in words."""

from collections.abc import Iterable, Mapping
from itertools import groupby

MOST_RANGES = 8


def ranges(ranks: Iterable[int]) -> str:
    """Three or more in a row make a range."""
    runs = [[rank for _, rank in run] for _, run in groupby(enumerate(sorted(ranks)), lambda p: p[1] - p[0])]
    said = [f"{run[0]}–{run[-1]}" if run[2:] else ", ".join(map(str, run)) for run in runs[:MOST_RANGES]]
    more = sum(map(len, runs[MOST_RANGES:]))
    return ", ".join(said) + (f" and {more:,} more" if more else "")


def named(ranks: Iterable[int], names: Mapping[int, str] | None = None) -> str:
    """`names` are for processes whose rank is unknown."""
    names = names or {}
    ranks = sorted(ranks, key=abs)
    known = [rank for rank in ranks if rank not in names]
    said = [f"rank{'s' * (len(known) > 1)} {ranges(known)}"] if known else []
    others = [names[rank] for rank in ranks if rank in names]
    return ", ".join([*said, *others[:3]]) + (f" and {len(others) - 3} more" if others[3:] else "")
