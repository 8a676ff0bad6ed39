"""The product's routes, and a few more that use its foundations as an app would."""

from django.http import HttpResponse
from django.template import RequestContext, Template
from django.urls import path
from rest_framework import generics, serializers
from rest_framework.decorators import api_view
from rest_framework.response import Response

from apps.activity.models import Event
from apps.core import errors
from gpufleet import urls

# What /panel/ shows. Tests change it between refreshes.
panel = {}

PANEL = """{% extends "base.html" %}{% load ui %}{% block content %}
{% live "panel" every=3600 as_of=as_of %}
  <p id="note">{{ note }}</p>
  {% for row in rows %}
    <details id="{{ row }}"><summary>{{ row }}</summary>{% code log %}<textarea></textarea></details>
  {% endfor %}
  <p id="when">{% time when %}</p><p id="age">{% age when %}</p>
  <button hx-post="/refuse/Refused/">Act</button>
  {% live "inner" "/partial/" every=3600 %}{% endlive %}
{% endlive %}{% endblock %}"""

CHART = """{% extends "base.html" %}{% load plotly %}
{% block content %}<div id="chart"></div>{% plotly_script %}{% endblock %}"""


def page(request, source):
    return HttpResponse(Template(source).render(RequestContext(request, panel)), status=panel["status"])


def refuse(request, name):
    raise getattr(errors, name, RuntimeError)("Not <now>.")


@api_view(["POST"])
def echo(request):
    return Response({"got": request.data})


class EventSerializer(serializers.Serializer):
    id = serializers.IntegerField()


class Events(generics.ListAPIView):
    queryset = Event.objects.filter(summary="paged")
    serializer_class = EventSerializer
    ordering = ("kind", "-at")


urlpatterns = [
    path("panel/", page, {"source": PANEL}),
    path("partial/", page, {"source": "<p>Loaded later</p>"}),
    path("chart/", page, {"source": CHART}),
    path("refuse/<name>/", refuse),
    path("api/v1/refuse/<name>/", api_view()(refuse)),
    path("api/v1/echo/", echo),
    path("api/v1/events/", Events.as_view()),
    *urls.urlpatterns,
]
handler400, handler403 = urls.handler400, urls.handler403
handler404, handler500 = urls.handler404, urls.handler500
