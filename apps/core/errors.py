"""The ways a service says no. Pages, the API and the command line each turn them into their own form."""


class ServiceError(Exception):
    """Its message is written for the person who asked."""


class Invalid(ServiceError):
    """The input is wrong: HTTP 400, exit status 2."""


class Forbidden(ServiceError):
    """The caller lacks the authority: HTTP 403."""


class Refused(ServiceError):
    """The current state forbids it: HTTP 409, exit status 1."""
