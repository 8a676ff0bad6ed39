from django.urls import URLPattern, path
from django.views.generic import RedirectView

urlpatterns = [path("", RedirectView.as_view(pattern_name="inventory:nodes"), name="overview")]
api_urlpatterns: list[URLPattern] = []
