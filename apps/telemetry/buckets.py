from datetime import UTC, datetime, timedelta

BUCKET = timedelta(minutes=5)
_EPOCH = datetime.fromtimestamp(0, UTC)


def floor(moment: datetime, step: timedelta = BUCKET) -> datetime:
    """The start, in UTC, of the step that holds this moment."""
    return _EPOCH + (moment - _EPOCH) // step * step
