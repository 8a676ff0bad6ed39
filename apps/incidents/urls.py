from django.urls import path

from apps.incidents import api, views

urlpatterns = [
    path("incidents/", views.incident_list, name="list"),
    path("incidents/panel/", views.panel, name="panel"),
    path("incidents/<int:pk>/", views.detail, name="detail"),
]

api_urlpatterns = [
    path("incidents/", api.IncidentList.as_view(), name="incidents"),
    path("incidents/<int:pk>/", api.IncidentDetail.as_view(), name="incident"),
    path("incidents/<int:pk>/evidence/", api.EvidenceList.as_view(), name="incident_evidence"),
    path("incidents/<int:pk>/diagnoses/", api.DiagnosisList.as_view(), name="incident_diagnoses"),
    path("incidents/<int:pk>/resolve/", api.Resolve.as_view(), name="incident_resolve"),
]
