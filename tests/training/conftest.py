import pytest

from tests.training.jobs import Training


@pytest.fixture
def job(fleet):
    """Four pods, each with one GPU on a node of its own."""
    for rank in range(4):
        fleet.add_node(f"n{rank}")
    fleet.begin()
    return Training(fleet).start()
