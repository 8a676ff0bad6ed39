"""One long-lived Kubernetes client for each cluster, so that connections and credentials are reused."""

import threading

from django.conf import settings

from apps.collection.credentials import unseal
from apps.collection.models import Connection
from apps.core.errors import Refused
from gpufleet.connectors.kubernetes import Client, KubeconfigError

_clients: dict[int, tuple[str, Client]] = {}
_lock = threading.Lock()


def client_for(connection: Connection) -> Client:
    with _lock:
        sealed, client = _clients.get(connection.cluster_id, ("", None))
        if client is None or sealed != connection.sealed_kubeconfig:
            try:
                kubeconfig = unseal(connection.sealed_kubeconfig)
            except Refused as error:
                raise KubeconfigError(str(error)) from None
            client = Client(kubeconfig or None, timeout=settings.KUBERNETES_TIMEOUT_SECONDS)
            _clients[connection.cluster_id] = (connection.sealed_kubeconfig, client)
        return client
