from django.urls import path

from apps.activity import api, views

urlpatterns = [path("audit/", views.audit_log, name="audit")]
api_urlpatterns = [path("audit/", api.AuditLog.as_view(), name="audit")]
