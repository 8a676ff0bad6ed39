from django.urls import URLPattern, path

from apps.workloads import api

urlpatterns: list[URLPattern] = []
api_urlpatterns = [path("jobs/", api.JobList.as_view(), name="jobs")]
