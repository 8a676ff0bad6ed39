"""Credentials are encrypted in the database, with a key derived from the secret key."""

import base64

from cryptography.fernet import Fernet, InvalidToken
from django.utils.crypto import salted_hmac

from apps.core.errors import Refused


def seal(secret: str) -> str:
    return _fernet().encrypt(secret.encode()).decode() if secret else ""


def unseal(sealed: str) -> str:
    try:
        return _fernet().decrypt(sealed).decode() if sealed else ""
    except InvalidToken:
        raise Refused(
            "This cluster's credentials were stored under another secret key. Give every gpufleet process the"
            " same GPUFLEET_SECRET_KEY, or store them again with `gpufleet cluster set`."
        ) from None


def _fernet() -> Fernet:
    key = salted_hmac("gpufleet.credentials", "", algorithm="sha256").digest()
    return Fernet(base64.urlsafe_b64encode(key))
