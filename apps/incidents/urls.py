from django.urls import path

from apps.core.middleware import takes_uploads
from apps.incidents.api import reading as api
from apps.incidents.api import responding as calls
from apps.incidents.api import writing as records
from apps.incidents.services.weighing import Ruling
from apps.incidents.timeline import urls as timeline
from apps.incidents.views import reading, responding, writing

urlpatterns = [
    *timeline.urlpatterns,
    path("incidents/", reading.incident_list, name="list"),
    path("incidents/panel/", reading.panel, name="panel"),
    path("incidents/<int:pk>/", reading.detail, name="detail"),
    path("incidents/<int:pk>/evidence/", reading.evidence, name="evidence"),
    path("incidents/<int:pk>/pods/", reading.pods, name="pods"),
    path("incidents/<int:pk>/pods/<int:pod_pk>/", reading.pod, name="pod"),
    path("incidents/<int:pk>/placement/", reading.placement, {"whole": True}, name="placement"),
    path("incidents/<int:pk>/placement/panel/", reading.placement, {"whole": False}, name="placement_panel"),
    path("incidents/new/", responding.open_by_hand, name="open"),
    path("incidents/<int:pk>/acknowledge/", responding.acknowledge, name="acknowledge"),
    path("incidents/<int:pk>/take/", responding.take, name="take"),
    path("incidents/<int:pk>/hand-over/", responding.hand_over, name="hand_over"),
    path("incidents/<int:pk>/severity/", responding.severity, name="severity"),
    path("incidents/<int:pk>/mitigate/", responding.mitigate, name="mitigate"),
    path("incidents/<int:pk>/report/", responding.report, name="report"),
    path("incidents/<int:pk>/merge/", responding.merge, name="merge"),
    path("incidents/<int:pk>/separate/", responding.separate, name="separate"),
    path("incidents/<int:pk>/resolve/", responding.resolve, name="resolve"),
    path("incidents/<int:pk>/reopen/", responding.reopen, name="reopen"),
    path("incidents/<int:pk>/notes/", writing.add_note, name="add_note"),
    path("incidents/<int:pk>/notes/<int:note_pk>/", writing.edit_note, name="edit_note"),
    path("incidents/<int:pk>/files/", writing.attach, name="attach"),
    path("incidents/<int:pk>/files/<int:file_pk>/remove/", writing.remove_file, name="remove_file"),
    path("incidents/<int:pk>/evidence/<int:signal_pk>/pin/", writing.pin, name="pin"),
    path("incidents/<int:pk>/evidence/<int:signal_pk>/annotate/", writing.annotate, name="annotate"),
    *(
        path(
            f"incidents/<int:pk>/causes/<slug:cause>/{ruling}/",
            writing.rule,
            {"ruling": ruling},
            f"rule_{ruling}",
        )
        for ruling in Ruling
    ),
    path("incidents/<int:pk>/updates/", writing.update_list, name="updates"),
    path("incidents/<int:pk>/updates/write/", writing.write_update, name="write_update"),
]

api_urlpatterns = [
    *timeline.api_urlpatterns,
    path("incidents/", api.IncidentList.as_view(), name="incidents"),
    path("incidents/<int:pk>/", api.IncidentDetail.as_view(), name="incident"),
    path("incidents/<int:pk>/evidence/", api.EvidenceList.as_view(), name="incident_evidence"),
    path("incidents/<int:pk>/diagnoses/", api.DiagnosisList.as_view(), name="incident_diagnoses"),
    *(
        path(f"incidents/<int:pk>/{verb}/", view, name=f"incident_{verb.replace('-', '_')}")
        for verb, view in calls.CALLS.items()
    ),
    path(
        "incidents/<int:pk>/evidence/s<int:signal_pk>/",
        records.EvidenceDetail.as_view(),
        name="incident_signal",
    ),
    path("incidents/<int:pk>/notes/", records.NoteList.as_view(), name="incident_notes"),
    path("incidents/<int:pk>/notes/<int:note_pk>/", records.NoteDetail.as_view(), name="incident_note"),
    path("incidents/<int:pk>/files/", takes_uploads(records.FileList.as_view()), name="incident_files"),
    path("incidents/<int:pk>/files/<int:file_pk>/", records.FileDetail.as_view(), name="incident_file"),
    path("incidents/<int:pk>/audiences/", records.Audiences.as_view(), name="incident_audiences"),
    path("incidents/<int:pk>/updates/", records.UpdateList.as_view(), name="incident_updates"),
    path("incidents/<int:pk>/updates/draft/", records.UpdateDraft.as_view(), name="incident_update_draft"),
]
