"""TLS settings from a kubeconfig's inlined certificates."""

import base64
import ssl
import tempfile

from gpufleet.connectors.kubernetes.errors import KubeconfigError
from gpufleet.connectors.kubernetes.profile import Cluster, User


def tls_context(cluster: Cluster, user: User) -> ssl.SSLContext:
    # Not the default context: since Python 3.13 it refuses the authorities of many older clusters.
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    context.verify_flags |= ssl.VERIFY_X509_PARTIAL_CHAIN
    if cluster.insecure_skip_tls_verify:
        context.check_hostname = False
        context.verify_mode = ssl.CERT_NONE
    elif cluster.certificate_authority_data:
        _trust(context, cluster.certificate_authority_data)
    elif cluster.server.lower().startswith("https:"):
        context.load_default_certs()
    if user.client_certificate_data or user.client_key_data:
        _identify(context, user)
    return context


def _trust(context: ssl.SSLContext, authority: str) -> None:
    try:
        context.load_verify_locations(cadata=base64.b64decode(authority).decode("ascii", "ignore"))
    except (ValueError, ssl.SSLError):
        raise KubeconfigError(
            "The cluster's certificate authority is not a readable PEM certificate."
        ) from None


def _identify(context: ssl.SSLContext, user: User) -> None:
    # OpenSSL reads keys only from files. This one is private, and gone as soon as it has been read.
    with tempfile.NamedTemporaryFile(buffering=0) as file:
        try:
            file.write(
                b"\n".join(map(base64.b64decode, (user.client_certificate_data, user.client_key_data)))
            )
            # Without a password, OpenSSL would ask for one at the terminal.
            context.load_cert_chain(file.name, password="")
        except (ValueError, ssl.SSLError):
            raise KubeconfigError(
                "The client certificate and key are not a matching pair of unencrypted PEM files."
            ) from None
