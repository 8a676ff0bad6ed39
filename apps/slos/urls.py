from django.urls import path

from apps.slos import api, views

urlpatterns = [
    path("jobs/slos/", views.slo_list, name="list"),
    path("jobs/slos/new/<slug:name>/", views.agree, name="agree"),
    path("jobs/slos/<int:pk>/", views.detail, name="detail"),
    path("jobs/slos/<int:pk>/change/", views.change, name="change"),
    path("jobs/slos/<int:pk>/drop/", views.drop, name="drop"),
    path("jobs/first-token/", views.first_token, name="first_token"),
    path("jobs/first-token/<int:pk>/", views.study_page, name="study"),
    path("panels/incidents/<int:pk>/slos/", views.incident_panel, name="incident_panel"),
]
api_urlpatterns = [
    path("slos/", api.SloList.as_view(), name="slos"),
    path("slos/<int:pk>/", api.SloDetail.as_view(), name="slo"),
    path("slos/<int:pk>/replicas/", api.SloReplicas.as_view(), name="slo_replicas"),
    path("first-token-studies/", api.StudyList.as_view(), name="studies"),
    path("first-token-studies/<int:pk>/", api.StudyDetail.as_view(), name="study"),
]
