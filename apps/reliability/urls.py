from django.urls import path

from apps.reliability import api
from apps.reliability.studies import STUDIES, TABS
from apps.reliability.views import imports, studies
from gpufleet.domain.actions import Kind

_HOME = "reliability"
_KINDS = {"hold": Kind.HOLD_UPGRADES, "release": Kind.RELEASE_UPGRADES}

urlpatterns = [
    *(
        path(
            f"{_HOME}/{'' if study is TABS[0] else f'{study.name}/'}",
            studies.study_page,
            {"name": study.name},
            study.name,
        )
        for study in TABS
    ),
    path(f"{_HOME}/imports/", imports.imports_page, name="imports"),
    path(f"{_HOME}/imports/new/", imports.upload, name="upload"),
    path(f"{_HOME}/imports/<int:pk>/remove/", imports.remove, name="remove_import"),
    *(
        path(f"{_HOME}/rollouts/<int:pk>/{verb}/", studies.request_hold, {"kind": kind}, verb)
        for verb, kind in _KINDS.items()
    ),
    path(f"{_HOME}/<slug:name>/<slug:table>/", studies.rows_page, name="rows"),
    path(f"{_HOME}/<slug:name>/<slug:table>.csv", studies.rows_file, name="csv"),
    path("panels/devices/<int:pk>/replace-or-keep/", studies.device_panel, name="device_panel"),
    path("panels/incidents/<int:pk>/fleet/", studies.incident_panel, name="incident_panel"),
]
api_urlpatterns = [
    *(
        path(f"reliability/{name}/", api.study_view(study), name=f"reliability_{name}")
        for name, study in STUDIES.items()
    ),
    *(
        path(f"rollouts/<int:pk>/{verb}/", api.RolloutHold.as_view(kind=kind), name=f"rollout_{verb}")
        for verb, kind in _KINDS.items()
    ),
    path("imports/", api.ImportList.as_view(), name="imports"),
    path("imports/<int:pk>/", api.ImportDetail.as_view(), name="import"),
]
