"""The few places of the top bar."""

from dataclasses import dataclass

from django import template

register = template.Library()

# Each has an icon, and the sections that belong to it. It opens at the first.
_PLACES = {
    "Fleet": ("fleet", "/", "/nodes/", "/devices/"),
    "Jobs": ("pod", "/jobs/"),
    "Incidents": ("incident", "/incidents/", "/diagnose/"),
    "Approvals": ("ok", "/approvals/"),
    "Reports": ("chart", "/reviews/", "/reliability/"),
}


@dataclass(frozen=True)
class Place:
    label: str
    icon: str
    url: str
    is_current: bool


@register.filter
def places(path: str) -> list[Place]:
    section = f"/{path.split('/')[1]}/".replace("//", "/")
    return [
        Place(label, icon, sections[0], section in sections) for label, (icon, *sections) in _PLACES.items()
    ]
