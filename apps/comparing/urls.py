from django.urls import path

from apps.comparing import api, views

urlpatterns = [
    path("incidents/search/", views.fleet_search, name="search"),
    path("incidents/<int:pk>/comparison/", views.panel, name="panel"),
]

api_urlpatterns = [
    path("signals/", api.SignalList.as_view(), name="signals"),
    path("incidents/<int:pk>/comparison/", api.IncidentComparison.as_view(), name="incident_comparison"),
]
