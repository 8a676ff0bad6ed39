from django.urls import include, path

from gpufleet.demo import views
from gpufleet.urls import *  # noqa: F403
from gpufleet.urls import urlpatterns as product

_demo = [
    path("sign-in/<name>/", views.sign_in, name="sign_in"),
    path("review/", views.review, name="review"),
    path("faults/", views.faults, name="faults"),
]
urlpatterns = [*product, path("demo/", include((_demo, "demo")))]
