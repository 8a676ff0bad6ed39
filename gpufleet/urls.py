"""Each app lists its pages in `urlpatterns` and its API routes in `api_urlpatterns`."""

from importlib import import_module

from django.urls import include, path

from apps.core import plotly

_NAMES = (
    "operations dashboard reliability postmortems paging remediation slos training agents feeds collection"
    " pastes learning comparing incidents tuning catalog evidence telemetry inventory access activity"
)
_APPS = {name: import_module(f"apps.{name}.urls") for name in _NAMES.split()}

urlpatterns = [
    path("api/v1/", include(([route for urls in _APPS.values() for route in urls.api_urlpatterns], "api"))),
    *(path("", include((urls.urlpatterns, name))) for name, urls in _APPS.items()),
    *_APPS["access"].sign_in_urlpatterns,
    path("scripts/<digest>/plotly.min.js", plotly.script, name="plotly"),
]

handler400 = "apps.core.views.bad_request"
handler403 = "apps.core.views.forbidden"
handler404 = "apps.core.views.not_found"
handler429 = "apps.core.views.too_many_requests"
handler500 = "apps.core.views.server_error"
