"""A cluster's settings, a group at a time. A stored secret is never put back in a form."""

from typing import Any

from django import forms

from apps.collection.models import Connection, Route
from apps.collection.services import options
from apps.core.forms import text_area


def _line(label: str, help_text: str = "") -> forms.CharField:
    return forms.CharField(label=label, help_text=help_text, required=False, max_length=2000)


def _secret(help_text: str) -> forms.CharField:
    widget = forms.PasswordInput({"autocomplete": "off"})
    return forms.CharField(
        label="Credentials", help_text=help_text, required=False, widget=widget, max_length=20_000
    )


def _authority() -> forms.CharField:
    return text_area("Certificate authority", "In PEM, if it is a private one.", required=False)


class _Unechoed(forms.Textarea):
    def format_value(self, value: Any) -> None:
        return None


class CredentialsForm(forms.Form):
    kubeconfig = forms.CharField(
        required=False,
        widget=_Unechoed({"rows": 8, "autocomplete": "off", "spellcheck": "false"}),
        help_text=(
            "Paste what kubectl config view --minify --flatten prints. It is stored encrypted, and never"
            " shown. One that runs a plugin or names a file is taken only on the command line."
        ),
    )
    in_cluster = forms.BooleanField(
        required=False,
        label="Use the service account of gpufleet's own pod instead",
        help_text="For the cluster that gpufleet runs in.",
    )

    def clean(self) -> dict[str, Any]:
        if bool(self.cleaned_data.get("kubeconfig")) == self.cleaned_data["in_cluster"] and not self.errors:
            raise forms.ValidationError("Either paste a kubeconfig, or use the pod's service account.")
        return self.cleaned_data


class ClusterForm(CredentialsForm):
    name = forms.CharField(
        max_length=63, help_text="What it is called here, such as prod. It cannot be changed."
    )
    field_order = ["name"]


class SettingsForm(forms.Form):
    """Its fields are named as the options of `services.clusters.change`."""

    forget = forms.BooleanField(required=False, label="Forget the stored credentials")

    def __init__(self, data: Any, connection: Connection) -> None:
        super().__init__(data)
        self._connection = connection
        [self._secret] = self.fields.keys() & options.SECRETS.keys()
        self.order_fields([name for name in self.fields if name != "forget"])
        if getattr(connection, f"sealed_{self._secret}"):
            self.fields[self._secret].help_text = "Some are stored. Leave this empty to keep them."
        else:
            del self.fields["forget"]
        self.initial = {name: getattr(connection, name) for name in self.fields if hasattr(connection, name)}

    def changes(self) -> dict[str, Any]:
        given = self.read(dict(self.cleaned_data))
        secret, forget = given.pop(self._secret), given.pop("forget", False)
        changed = {name: value for name, value in given.items() if value != getattr(self._connection, name)}
        return changed | ({self._secret: secret} if secret or forget else {})

    def read(self, given: dict[str, Any]) -> dict[str, Any]:
        return given


class ExportersForm(SettingsForm):
    exporter_namespace = _line(
        "Namespace", "The only one to trust. Set it where tenants can label their pods."
    )
    exporter_selector = _line("Labels", "KEY=VALUE, with commas. Empty for the standard ones.")
    exporter_port = forms.IntegerField(
        label="Port",
        required=False,
        min_value=0,
        max_value=65535,
        help_text="Empty for the one named metrics, else 9400.",
    )
    exporter_route = forms.ChoiceField(label="Route", choices=Route.choices)
    exporter_urls = text_area(
        "Addresses instead of pods",
        "NODE=URL on each line, or one URL with {node} or {address}.",
        rows=2,
        required=False,
    )
    exporter_tls = forms.BooleanField(label="Scrape over HTTPS", required=False)
    exporter_verify_tls = forms.BooleanField(label="Verify the certificate", required=False)
    exporter_ca = _authority()
    exporter_server_name = _line("Name on the certificate")
    exporter_authorization = _secret("The Authorization value, such as Bearer TOKEN.")

    def __init__(self, data: Any, connection: Connection) -> None:
        super().__init__(data, connection)
        self.initial = {
            **self.initial,
            "exporter_selector": ",".join(map("=".join, connection.exporter_selector.items())),
            "exporter_urls": "\n".join(map("=".join, connection.exporter_urls.items())).replace("*=", ""),
        }

    def read(self, given: dict[str, Any]) -> dict[str, Any]:
        return given | {
            "exporter_selector": options.labels(given["exporter_selector"]),
            "exporter_urls": options.urls(given["exporter_urls"].splitlines()),
        }


class PrometheusForm(SettingsForm):
    prometheus_url = _line(
        "Address", "Such as http://prometheus.monitoring:9090. Empty to scrape the exporters."
    )
    prometheus_slos_only = forms.BooleanField(
        label="For SLOs only", required=False, help_text="gpufleet goes on scraping the exporters itself."
    )
    prometheus_match = _line("Labels", 'If it holds several clusters, such as cluster="prod".')
    prometheus_node_label = _line("Label that names the node", "Empty to try the usual ones.")
    prometheus_max_age_seconds = forms.IntegerField(
        label="Oldest usable sample, in seconds",
        required=False,
        min_value=0,
        max_value=options.MAX_AGES[-1],
        help_text="Empty for 75. It must be longer than Prometheus's scrape interval.",
    )
    prometheus_tenant = _line("Tenant", "Sent as X-Scope-OrgID.")
    prometheus_ca = _authority()
    prometheus_authorization = _secret("A token, USER:PASSWORD, or a whole Authorization value.")
