from django.urls import path

from apps.incidents import api, views

urlpatterns = [
    path("incidents/", views.incident_list, name="list"),
    path("incidents/panel/", views.panel, name="panel"),
    path("incidents/<int:pk>/", views.detail, name="detail"),
    path("incidents/<int:pk>/evidence/", views.evidence, name="evidence"),
    path("incidents/<int:pk>/pods/", views.pods, name="pods"),
    path("incidents/<int:pk>/pods/<int:pod_pk>/", views.pod, name="pod"),
    path("incidents/<int:pk>/placement/", views.placement, {"whole": True}, name="placement"),
    path("incidents/<int:pk>/placement/panel/", views.placement, {"whole": False}, name="placement_panel"),
    path("incidents/<int:pk>/resolve/", views.resolve, name="resolve"),
]

api_urlpatterns = [
    path("incidents/", api.IncidentList.as_view(), name="incidents"),
    path("incidents/<int:pk>/", api.IncidentDetail.as_view(), name="incident"),
    path("incidents/<int:pk>/evidence/", api.EvidenceList.as_view(), name="incident_evidence"),
    path("incidents/<int:pk>/diagnoses/", api.DiagnosisList.as_view(), name="incident_diagnoses"),
    path("incidents/<int:pk>/resolve/", api.Resolve.as_view(), name="incident_resolve"),
]
