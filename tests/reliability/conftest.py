import pytest

from tests.remediation.conftest import clock, site
from tests.training.jobs import client_of

__all__ = ["clock", "site"]


@pytest.fixture
def ask(db):
    def study(name, cluster="lab", **controls):
        reply = client_of("viewer").get(f"/api/v1/reliability/{name}/", {"cluster": cluster, **controls})
        assert reply.status_code == 200, reply.json()
        page = f"/reliability/{'' if name == 'report' else f'{name}/'}"
        assert (
            name == "card"
            or client_of("viewer").get(page, {"cluster": cluster, **controls}).status_code == 200
        )
        return reply.json()

    return study
