"""A cluster's connection. A secret can be written; a reply says only whether one is stored."""

from typing import Any

from rest_framework import serializers

from apps.collection.models import Connection, Route
from apps.collection.services import options
from apps.core.api import StrictSerializer


def _line(help_text: str, most: int = 2000) -> serializers.CharField:
    return serializers.CharField(required=False, allow_blank=True, max_length=most, help_text=help_text)


def _authority() -> serializers.CharField:
    return serializers.CharField(required=False, allow_blank=True, help_text="A private authority, in PEM.")


def _secret(help_text: str) -> serializers.CharField:
    return serializers.CharField(
        required=False,
        allow_blank=True,
        write_only=True,
        max_length=20_000,
        help_text=f"{help_text} Empty forgets it. Give it again whenever its address changes.",
    )


def _is_stored(secret: str) -> serializers.BooleanField:
    return serializers.BooleanField(source=f"sealed_{secret}", read_only=True)


class ConnectionSerializer(serializers.Serializer):
    cluster = serializers.CharField(source="cluster.name")
    server = serializers.CharField()
    in_cluster = serializers.SerializerMethodField()
    via_prometheus = serializers.BooleanField(help_text="Whether telemetry is read there, and not scraped.")
    read_at = serializers.DateTimeField(source="cluster.read_at", allow_null=True)

    def get_in_cluster(self, connection: Connection) -> bool:
        return not connection.sealed_kubeconfig


class _Credentials(StrictSerializer):
    kubeconfig = serializers.CharField(
        default=None, help_text="Its text. One that runs a plugin or names a file is refused."
    )
    in_cluster = serializers.BooleanField(
        default=False, help_text="Use gpufleet's own pod's account instead."
    )

    def validate(self, given: dict[str, Any]) -> dict[str, Any]:
        if bool(given["kubeconfig"]) == given.pop("in_cluster"):
            raise serializers.ValidationError("Give either `kubeconfig` or `in_cluster`.")
        return given


class NewConnectionSerializer(_Credentials):
    cluster = serializers.CharField(help_text="What to call it, such as prod. It cannot be changed.")


class NewCredentialsSerializer(_Credentials):
    exporter_authorization = _secret("Needed if one is stored, since the API server says where it goes.")


class ConnectionSettingsSerializer(StrictSerializer):
    exporter_namespace = _line("The only one to trust.")
    exporter_selector = serializers.DictField(
        child=serializers.CharField(allow_blank=True), required=False, help_text="Empty for the usual labels."
    )
    exporter_port = serializers.IntegerField(required=False, allow_null=True, min_value=0, max_value=65535)
    exporter_route = serializers.ChoiceField(Route.choices, required=False)
    exporter_urls = serializers.DictField(
        child=serializers.CharField(),
        required=False,
        help_text="By node; under `*`, one with `{node}` or `{address}` for the rest.",
    )
    exporter_tls = serializers.BooleanField(required=False)
    exporter_verify_tls = serializers.BooleanField(required=False)
    exporter_ca = _authority()
    exporter_server_name = _line("The name on the certificate.")
    exporter_authorization = _secret("Such as `Bearer TOKEN`.")
    has_exporter_authorization = _is_stored("exporter_authorization")
    prometheus_url = _line("Empty to scrape the exporters.")
    prometheus_slos_only = serializers.BooleanField(required=False)
    prometheus_match = _line('Such as `cluster="prod"`.')
    prometheus_node_label = _line("Empty to try the usual ones.")
    prometheus_max_age_seconds = serializers.IntegerField(
        required=False, allow_null=True, min_value=0, max_value=options.MAX_AGES[-1]
    )
    prometheus_tenant = _line("Sent as X-Scope-OrgID.")
    prometheus_ca = _authority()
    prometheus_authorization = _secret("A token, `USER:PASSWORD`, or a whole Authorization value.")
    has_prometheus_authorization = _is_stored("prometheus_authorization")

    def validate_exporter_selector(self, labels: dict[str, str]) -> dict[str, str]:
        return _with_names(labels)

    def validate_exporter_urls(self, urls: dict[str, str]) -> dict[str, str]:
        if "*" in urls and not any(mark in urls["*"] for mark in ("{node}", "{address}")):
            raise serializers.ValidationError("The URL under * needs {node} or {address} in it.")
        return _with_names(urls)


def _with_names(given: dict[str, str]) -> dict[str, str]:
    if not all(key.strip() and key.isprintable() for key in given):
        raise serializers.ValidationError("Each key is a name, on one line.")
    return given


class MissingRightSerializer(serializers.Serializer):
    resource = serializers.CharField()
    group = serializers.CharField()
    verbs = serializers.ListField(child=serializers.CharField())
    namespace = serializers.CharField(help_text="Empty for the whole cluster.")
    feature = serializers.CharField(help_text="What is lost without it.")


class AccessReportSerializer(serializers.Serializer):
    version = serializers.CharField(help_text="Of Kubernetes.")
    identity = serializers.CharField()
    missing = MissingRightSerializer(many=True)
    grant_manifest = serializers.CharField(help_text="For `kubectl apply`. Empty if nothing is missing.")


class PrometheusCheckSerializer(serializers.Serializer):
    works = serializers.BooleanField()
    detail = serializers.CharField(source="message")


class ConnectionCheckSerializer(serializers.Serializer):
    kubernetes = AccessReportSerializer()
    prometheus = PrometheusCheckSerializer(allow_null=True, help_text="Null if the cluster has none.")


class LackingAccessSerializer(serializers.Serializer):
    detail = serializers.CharField()
    kubernetes = AccessReportSerializer(required=False, help_text="If it answered, but rights are lacking.")


class NewIngestTokenSerializer(StrictSerializer):
    name = serializers.CharField()
    namespace = serializers.CharField(required=False, help_text="Makes it that namespace's progress token.")
