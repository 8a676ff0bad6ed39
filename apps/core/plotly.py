"""Serving Plotly's script: compressed to a third of its size, and fetched once for each version."""

import functools
import gzip
import hashlib
import re
from dataclasses import dataclass
from pathlib import Path

from django.contrib.auth.decorators import login_not_required
from django.contrib.staticfiles import finders
from django.http import Http404, HttpRequest, HttpResponse
from django.views.decorators.cache import cache_control
from django.views.decorators.http import require_safe
from django.views.decorators.vary import vary_on_headers

_YEAR_SECONDS = 365 * 86400


@dataclass(frozen=True)
class Bundle:
    source: bytes

    @functools.cached_property
    def digest(self) -> str:
        return hashlib.sha256(self.source).hexdigest()[:16]

    @functools.cached_property
    def compressed(self) -> bytes:
        return gzip.compress(self.source, compresslevel=6)

    @functools.cached_property
    def style_ids(self) -> list[str]:
        # The bundle adds an inline stylesheet for maps, which we neither use nor allow,
        # unless an element already has its id. The id changes with Plotly's version.
        return [found.decode() for found in re.findall(rb'getElementById\("([0-9a-f]{64})"\)', self.source)]


@functools.cache
def bundle() -> Bundle:
    return Bundle(Path(str(finders.find("plotly/plotly.min.js"))).read_bytes())


@login_not_required
@require_safe
@vary_on_headers("Accept-Encoding")
@cache_control(public=True, max_age=_YEAR_SECONDS, immutable=True)
def script(request: HttpRequest, digest: str) -> HttpResponse:
    if digest != bundle().digest:
        raise Http404
    kind = "text/javascript; charset=utf-8"
    if "gzip" in request.headers.get("Accept-Encoding", ""):
        return HttpResponse(bundle().compressed, kind, headers={"Content-Encoding": "gzip"})
    return HttpResponse(bundle().source, kind)
