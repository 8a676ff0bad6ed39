"""Notes, files, work on the evidence, and customer updates."""

import io
from typing import Any

from django.db import transaction
from django.db.models import QuerySet
from django.http import FileResponse
from django.shortcuts import get_object_or_404
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import OpenApiParameter, extend_schema, extend_schema_view
from rest_framework import generics, serializers
from rest_framework.parsers import MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from apps.accounts.models import Role
from apps.accounts.permissions import requires, signed_in
from apps.incidents import customers, impact, page, selectors
from apps.incidents.api.responding import TAGS, given
from apps.incidents.models import Attachment, Exhibit, Incident, Note, Update
from apps.incidents.serializers import EvidenceSerializer
from apps.incidents.services import notes, updates, weighing


def _version(**options: Any) -> serializers.IntegerField:
    return serializers.IntegerField(
        min_value=0, max_value=10**9, help_text="The one that you edited: 409 if it has moved on.", **options
    )


def _incident(pk: int) -> Incident:
    return get_object_or_404(Incident, pk=pk)


class NoteSerializer(serializers.ModelSerializer):
    by = serializers.CharField()
    edited_by = serializers.CharField(allow_null=True)

    class Meta:
        model = Note
        fields = ["id", "text", "version", "by", "at", "edited_by"]


class NewNoteSerializer(serializers.Serializer):
    text = serializers.CharField(help_text="Markdown.")


class NoteEditSerializer(NewNoteSerializer):
    version = _version()


@extend_schema_view(get=extend_schema(tags=TAGS, summary="An incident's notes, earliest first"))
class NoteList(generics.ListAPIView):
    queryset = Note.objects.none()
    serializer_class = NoteSerializer
    ordering = "pk"

    def get_queryset(self) -> QuerySet[Note]:
        return selectors.notes(_incident(self.kwargs["pk"]))

    @extend_schema(
        tags=TAGS, summary="Add a note", request=NewNoteSerializer, responses={201: NoteSerializer}
    )
    def post(self, request: Request, pk: int) -> Response:
        note = notes.add(_incident(pk), actor=signed_in(request), **given(NewNoteSerializer, request))
        return Response(NoteSerializer(note).data, 201)


class NoteDetail(APIView):
    @extend_schema(tags=TAGS, summary="Edit a note", request=NoteEditSerializer, responses=NoteSerializer)
    def put(self, request: Request, pk: int, note_pk: int) -> Response:
        note = get_object_or_404(selectors.notes(_incident(pk)), pk=note_pk)
        notes.edit(note, actor=signed_in(request), **given(NoteEditSerializer, request))
        return Response(NoteSerializer(note).data)


class AttachmentSerializer(serializers.ModelSerializer):
    by = serializers.CharField()

    class Meta:
        model = Attachment
        fields = ["id", "name", "size_bytes", "by", "at"]


class UploadSerializer(serializers.Serializer):
    file = serializers.FileField()


@extend_schema_view(get=extend_schema(tags=TAGS, summary="An incident's files"))
class FileList(generics.ListAPIView):
    queryset = Attachment.objects.none()
    serializer_class = AttachmentSerializer
    parser_classes = [MultiPartParser]
    ordering = "pk"

    def get_queryset(self) -> QuerySet[Attachment]:
        return selectors.files(_incident(self.kwargs["pk"]))

    @extend_schema(
        tags=TAGS, summary="Attach a file", request=UploadSerializer, responses={201: AttachmentSerializer}
    )
    def post(self, request: Request, pk: int) -> Response:
        upload = given(UploadSerializer, request)["file"]
        file = notes.attach(_incident(pk), upload.name, upload.read(), actor=signed_in(request))
        return Response(AttachmentSerializer(file).data, 201)


class FileDetail(APIView):
    permission_classes = [requires(Role.RESPONDER)]

    @extend_schema(
        tags=TAGS,
        summary="Download a file",
        responses={(200, "application/octet-stream"): OpenApiTypes.BINARY},
    )
    def get(self, request: Request, pk: int, file_pk: int) -> FileResponse:
        file = get_object_or_404(selectors.files(_incident(pk)), pk=file_pk)
        content = io.BytesIO(notes.content_of(file))
        # Never by its own type: a page or a picture that someone uploaded must not run as ours.
        return FileResponse(
            content, as_attachment=True, filename=file.name, content_type="application/octet-stream"
        )

    @extend_schema(tags=TAGS, summary="Remove a file", responses={204: None})
    def delete(self, request: Request, pk: int, file_pk: int) -> Response:
        notes.remove(get_object_or_404(selectors.files(_incident(pk)), pk=file_pk), actor=signed_in(request))
        return Response(status=204)


class WeighingSerializer(serializers.Serializer):
    pinned = serializers.BooleanField(required=False)
    annotation = serializers.CharField(required=False, allow_blank=True)
    version = _version(default=0)


class EvidenceDetail(APIView):
    @extend_schema(
        tags=TAGS,
        operation_id="incidents_evidence_partial_update",
        summary="Pin or annotate a piece of evidence",
        request=WeighingSerializer,
        responses=EvidenceSerializer,
    )
    def patch(self, request: Request, pk: int, signal_pk: int) -> Response:
        exhibit, actor = get_object_or_404(Exhibit, incident=pk, signal=signal_pk), signed_in(request)
        change = given(WeighingSerializer, request)
        with transaction.atomic():
            if "annotation" in change:
                weighing.annotate(exhibit, change["annotation"], version=change["version"], actor=actor)
            if "pinned" in change:
                weighing.pin(exhibit, pinned=change["pinned"], actor=actor)
        return Response(EvidenceSerializer(selectors.evidence(exhibit.incident).get(pk=signal_pk)).data)


class UpdateSerializer(serializers.ModelSerializer):
    by = serializers.CharField()

    class Meta:
        model = Update
        fields = ["id", "audience", "subject", "body", "by", "at", "sent_at", "next_due_at"]


class UpdateDraftSerializer(serializers.Serializer):
    audience = serializers.CharField(allow_blank=True, help_text="Empty for everyone.")
    subject = serializers.CharField()
    body = serializers.CharField()
    version = _version()
    minutes = serializers.IntegerField(allow_null=True, help_text="Until the next update. Null for the last.")


class AudienceSerializer(serializers.Serializer):
    name = serializers.CharField(help_text="Empty for everyone.")
    due_at = serializers.DateTimeField(allow_null=True)
    overdue = serializers.BooleanField()


class AudiencesSerializer(serializers.Serializer):
    results = AudienceSerializer(many=True)
    next = serializers.URLField(allow_null=True)


class Audiences(APIView):
    @extend_schema(
        tags=TAGS,
        summary="The customers that an incident concerns, and when each is owed an update",
        responses=AudiencesSerializer,
    )
    def get(self, request: Request, pk: int) -> Response:
        incident = _incident(pk)
        rows = page.customer_rows(incident, impact.affected(incident))
        return Response(AudiencesSerializer({"results": rows, "next": None}).data)


class UpdateDraft(APIView):
    permission_classes = [requires(Role.RESPONDER)]

    @extend_schema(
        tags=TAGS,
        summary="An audience's saved draft, else one from the record",
        parameters=[OpenApiParameter("audience"), OpenApiParameter("afresh", bool)],
        responses=UpdateDraftSerializer,
    )
    def get(self, request: Request, pk: int) -> Response:
        query = request.query_params
        draft = updates.draft(_incident(pk), query.get("audience", ""), afresh=query.get("afresh") == "true")
        return Response(UpdateDraftSerializer(draft).data)

    @extend_schema(
        tags=TAGS,
        summary="Save a draft without sending it",
        request=UpdateDraftSerializer,
        responses=UpdateDraftSerializer,
    )
    def put(self, request: Request, pk: int) -> Response:
        incident, edited = _incident(pk), updates.Draft(**given(UpdateDraftSerializer, request))
        updates.save(incident, edited, actor=signed_in(request))
        return Response(UpdateDraftSerializer(updates.draft(incident, edited.audience)).data)


@extend_schema_view(get=extend_schema(tags=TAGS, summary="The updates that were sent, newest first"))
class UpdateList(generics.ListAPIView):
    queryset = Update.objects.none()
    serializer_class = UpdateSerializer
    ordering = "-at"

    def get_queryset(self) -> QuerySet[Update]:
        return customers.updates(_incident(self.kwargs["pk"])).exclude(sent_at=None)

    @extend_schema(
        tags=TAGS,
        summary="Send an edited draft",
        request=UpdateDraftSerializer,
        responses={201: UpdateSerializer},
    )
    def post(self, request: Request, pk: int) -> Response:
        edited = updates.Draft(**given(UpdateDraftSerializer, request))
        return Response(
            UpdateSerializer(updates.send(_incident(pk), edited, actor=signed_in(request))).data, 201
        )
