"""What every command that touches the database shares."""

import functools
from collections.abc import Callable
from typing import ParamSpec

import click

P = ParamSpec("P")


class BadInput(click.ClickException):
    exit_code = 2


def with_database(command: Callable[P, None]) -> Callable[P, None]:
    """Start Django on a current schema, and turn refusals into a message and an exit status."""

    @functools.wraps(command)
    def run(*args: P.args, **kwargs: P.kwargs) -> None:
        from django.core.exceptions import ImproperlyConfigured
        from django.db import DatabaseError

        from apps.core.errors import Invalid, ServiceError
        from gpufleet.runtime import database

        try:
            database.start()
            command(*args, **kwargs)
        except (Invalid, ImproperlyConfigured) as error:
            raise BadInput(str(error)) from None
        except ServiceError as error:
            raise click.ClickException(str(error)) from None
        except DatabaseError as error:
            raise click.ClickException(f"The database cannot be used: {error}") from None

    return run
