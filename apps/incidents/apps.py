from django.apps import AppConfig


class IncidentsConfig(AppConfig):
    name = "apps.incidents"

    def ready(self) -> None:
        from apps.activity.events import subscribe
        from apps.evidence.events import SIGNAL_CLEARED, SIGNAL_RAISED, SIGNAL_REVISED
        from apps.incidents.services.review import CONSUMER
        from apps.inventory.events import DEVICE_MOVED

        subscribe(CONSUMER, SIGNAL_RAISED, SIGNAL_REVISED, SIGNAL_CLEARED, DEVICE_MOVED)
