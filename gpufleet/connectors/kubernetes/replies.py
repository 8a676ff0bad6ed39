"""Decoding what the API server sends."""

import logging
from typing import TypeVar

import msgspec

from gpufleet.connectors.kubernetes.errors import BadReply
from gpufleet.connectors.kubernetes.resources import Resource
from gpufleet.domain.kube import Struct

logger = logging.getLogger(__name__)

T = TypeVar("T")
MAX_DETAIL_CHARACTERS = 400
_UNDECODABLE = (msgspec.DecodeError, UnicodeDecodeError, RecursionError)


class Status(Struct, frozen=True):
    kind: str = ""
    code: int = 500
    message: str = ""


class Identity(Struct, frozen=True):
    uid: str = ""
    resource_version: str = ""


class _Identified(Struct, frozen=True):
    metadata: Identity


def decode(content: bytes | msgspec.Raw, shape: type[T], what: str) -> T:
    try:
        return msgspec.json.decode(content, type=shape)
    except _UNDECODABLE:
        raise unexpected(what) from None


def unexpected(what: str) -> BadReply:
    return BadReply(f"The server's reply is not {what}. Check that the address is a Kubernetes API server.")


def identify(content: msgspec.Raw) -> Identity:
    """Which object this is, even when the rest of it cannot be decoded."""
    return decode(content, _Identified, "a Kubernetes object").metadata


def decode_object(content: msgspec.Raw, resource: Resource[T], uid: str) -> T | None:
    """None, with a warning, for an object that does not fit our types."""
    try:
        # Copied, or the object's undecoded fields would keep the whole reply in memory.
        return msgspec.json.decode(content.copy(), type=resource.type)
    except _UNDECODABLE as error:
        logger.warning("Skipped the %s with UID %r, which cannot be read: %s", resource.kind, uid, error)
        return None


def one_line(text: str) -> str:
    """Text from the server, made fit to show in a terminal or a table."""
    printable = "".join(character if character.isprintable() else " " for character in text)
    return " ".join(printable.split())[:MAX_DETAIL_CHARACTERS]
