from django.urls import URLPattern, path

from apps.evidence import views

urlpatterns = [
    path("panels/nodes/<int:pk>/evidence/", views.node_evidence, name="node"),
    path("panels/devices/<int:pk>/evidence/", views.device_evidence, name="device"),
]
api_urlpatterns: list[URLPattern] = []
