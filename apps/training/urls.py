from django.urls import path

from apps.training import api, views

urlpatterns = [
    path("jobs/", views.job_list, name="jobs"),
    path("jobs/reporting/", views.reporting, name="reporting"),
    path("jobs/reporting/client/", views.client_file, name="client"),
    path("jobs/<int:pk>/", views.job_page, name="job"),
    path("jobs/<int:pk>/hangs/", views.hangs_page, name="hangs"),
    path("jobs/<int:pk>/stragglers/", views.stragglers_page, name="stragglers"),
    path("jobs/<int:pk>/swaps/", views.record_swap, name="swap"),
    path("jobs/<int:pk>/results/", views.results_page, name="results"),
    path("panels/incidents/<int:pk>/ranks/", views.incident_panel, name="incident_panel"),
]
api_urlpatterns = [
    path("ingest/progress/", api.IngestProgress.as_view(), name="ingest_progress"),
    path("jobs/", api.JobList.as_view(), name="jobs"),
    path("jobs/<int:pk>/", api.JobDetail.as_view(), name="job"),
    path("jobs/<int:pk>/overview/", api.JobOverview.as_view(), name="job_overview"),
    path("jobs/<int:pk>/hangs/", api.JobHangs.as_view(), name="job_hangs"),
    path("jobs/<int:pk>/stragglers/", api.JobStragglers.as_view(), name="job_stragglers"),
    path("jobs/<int:pk>/swaps/", api.JobSwaps.as_view(), name="job_swaps"),
    path("jobs/<int:pk>/results/", api.JobResults.as_view(), name="job_results"),
]
