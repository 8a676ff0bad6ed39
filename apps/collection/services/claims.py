"""Claiming rows by moving a time on them, outside the cluster's lock."""

from datetime import datetime
from typing import Any

from django.db import transaction
from django.db.models import QuerySet


def stamp(rows: QuerySet[Any], field: str, at: datetime) -> QuerySet[Any]:
    """Set the field on these rows, and return those that this caller got.

    Rows that another transaction is writing are left for next time. Waiting for them could deadlock on
    PostgreSQL; SQLite has one writer, and ignores the clause.
    """
    # Looking first spares an idle SQLite database its write lock.
    if not rows.exists():
        return rows.none()
    with transaction.atomic():
        free = rows.select_for_update(skip_locked=True, no_key=True, of=("self",))
        taken: QuerySet[Any] = rows.model.objects.filter(pk__in=list(free.values_list("pk", flat=True)))
        taken.update(**{field: at})
    return taken
