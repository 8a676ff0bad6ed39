import copy

import pytest

from tests.promises import surface


@pytest.fixture(scope="module")
def recorded():
    return surface.recorded_schema()


def test_nothing_that_a_program_may_rely_on_has_changed():
    assert surface.every_break() == []


def test_the_record_is_current(recorded):
    how = "Run `python -m tests.promises.surface`."
    assert recorded == surface.schema(), how
    assert surface.COMMANDS.read_text().splitlines() == list(surface.commands()), how


def _node(schema):
    return schema["components"]["schemas"]["Node"]


def _listing(schema):
    return schema["paths"]["/api/v1/nodes/"]["get"]


@pytest.mark.parametrize(
    ("change", "said"),
    [
        (lambda schema: schema["paths"].pop("/api/v1/nodes/"), "GET /api/v1/nodes/ is gone"),
        (lambda schema: _node(schema)["properties"].pop("rack"), "reply.results[].rack is gone"),
        (
            lambda schema: _node(schema)["properties"]["name"].update(type="integer"),
            "no longer of type string",
        ),
        (lambda schema: _node(schema)["properties"]["name"].update(nullable=True), "name can now be null"),
        (lambda schema: _listing(schema)["parameters"][0].update(required=True), "is now required"),
        (lambda schema: _node(schema)["properties"].update(colour={"type": "string"}), None),
    ],
)
def test_a_break_is_told_from_an_addition(recorded, change, said):
    change(changed := copy.deepcopy(recorded))
    found = "\n".join(surface.breaks(recorded, changed))
    assert said in found if said else not found
