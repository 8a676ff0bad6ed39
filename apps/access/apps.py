from django.apps import AppConfig
from django.contrib.auth.signals import user_logged_in, user_logged_out


class AccessConfig(AppConfig):
    name = "apps.access"

    def ready(self) -> None:
        from apps.access import sign_in

        # Signals, so that every way of starting a session is audited, not only the password form.
        user_logged_in.connect(sign_in.record_sign_in)
        user_logged_out.connect(sign_in.record_sign_out)
