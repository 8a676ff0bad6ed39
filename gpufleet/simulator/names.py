"""Identifiers drawn from a seeded generator, so that one seed gives one fleet."""

import uuid
from random import Random


def uid(random: Random) -> str:
    return str(uuid.UUID(int=random.getrandbits(128), version=4))


def suffix(random: Random, length: int = 5) -> str:
    """Like the endings that Kubernetes generates, which have no vowels."""
    return "".join(random.choices("bcdfghjklmnpqrstvwxz2456789", k=length))
