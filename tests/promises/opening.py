"""Run as a script on a restored database, it opens every page and unseals every credential."""

from gpufleet.runtime import database

if __name__ == "__main__":
    database.start()
    from django.test import Client

    from apps.accounts.models import User
    from apps.collection.credentials import unseal
    from apps.collection.models import Connection
    from benchmarks.pages import addresses

    assert "simulator" in unseal(Connection.objects.get().sealed_kubeconfig)
    client = Client(headers={"Host": "127.0.0.1"})
    client.force_login(User.objects.get(username="admin"))
    urls = {label.partition(" (")[0]: url for label, url in addresses.every().items() if "?" not in label}
    print(sum(client.get(url).status_code == 200 for url in urls.values()))
