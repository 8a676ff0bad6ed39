"""What every command that touches the database shares."""

import functools
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import ParamSpec

import click

P = ParamSpec("P")


class BadInput(click.ClickException):
    exit_code = 2


@contextmanager
def refusals() -> Iterator[None]:
    """Turn a refusal into a message and an exit status."""
    from django.core.exceptions import ImproperlyConfigured
    from django.db import DatabaseError

    from apps.core.errors import Invalid, ServiceError

    try:
        yield
    except (Invalid, ImproperlyConfigured) as error:
        raise BadInput(str(error)) from None
    except ServiceError as error:
        raise click.ClickException(str(error)) from None
    except DatabaseError as error:
        raise click.ClickException(f"The database cannot be used: {error}") from None


def with_database(command: Callable[P, None]) -> Callable[P, None]:
    """Run a command with Django started on a current schema."""

    @functools.wraps(command)
    def run(*args: P.args, **kwargs: P.kwargs) -> None:
        from gpufleet.runtime import database

        with refusals():
            database.start()
            command(*args, **kwargs)

    return run
