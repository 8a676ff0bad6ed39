from django.urls import URLPattern, path

from apps.telemetry import views

urlpatterns = [
    path("panels/nodes/<int:pk>/gpus/", views.node_gpus, name="node_gpus"),
    path("panels/devices/<int:pk>/readings/", views.device_readings, name="device_readings"),
]
api_urlpatterns: list[URLPattern] = []
