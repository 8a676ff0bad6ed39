"""Every cause, found by looking in `causes/`."""

import functools
import importlib
import pkgutil

from gpufleet.diagnosis import causes as package
from gpufleet.diagnosis.cause import Cause
from gpufleet.diagnosis.symptoms import SYMPTOMS
from gpufleet.domain.signals import LogPattern


@functools.cache
def causes() -> tuple[Cause, ...]:
    names = (f"{package.__name__}.{module.name}" for module in pkgutil.iter_modules(package.__path__))
    found = (importlib.import_module(name).CAUSE for name in names)
    return tuple(sorted(found, key=lambda cause: (cause.rank, cause.id)))


def log_patterns() -> list[LogPattern]:
    return [*(pattern for cause in causes() for pattern in cause.log_patterns), *SYMPTOMS]
