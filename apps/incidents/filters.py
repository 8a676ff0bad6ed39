"""Filters that the API and the pages share."""

from django_filters import rest_framework as filters

from apps.incidents.models import Status
from apps.inventory.filters import InCluster
from gpufleet.domain.diagnosis import Domain, Severity


class IncidentFilter(InCluster):
    status = filters.ChoiceFilter(choices=[choice for choice in Status.choices if choice[0] != Status.MERGED])
    severity = filters.ChoiceFilter(
        choices=[(severity.value, severity.capitalize()) for severity in Severity]
    )
    domain = filters.ChoiceFilter(choices=[(domain.value, domain.capitalize()) for domain in Domain])
    cause = filters.CharFilter()
    node = filters.CharFilter("nodes__name", distinct=True, label="An implicated node's name")
    device = filters.CharFilter("devices__uuid", label="A suspect GPU's UUID")
    namespace = filters.CharFilter("pods__namespace", distinct=True, label="An affected pod's namespace")
