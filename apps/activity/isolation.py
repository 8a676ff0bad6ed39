"""Keeping one record's error from stopping the work on all the others."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager

from django.db import OperationalError, transaction

from apps.activity.leases import LeaseLost

logger = logging.getLogger(__name__)


@contextmanager
def isolated(what: str) -> Iterator[None]:
    """An error is logged, and what the block wrote is undone. A lost database or lease still ends it all."""
    try:
        with transaction.atomic():
            yield
    except (OperationalError, LeaseLost):
        raise
    except Exception:
        logger.exception("Could not %s", what)
