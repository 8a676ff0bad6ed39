import base64

from hypothesis import given, settings
from hypothesis import strategies as st

from apps.telemetry import packing
from gpufleet.domain.telemetry import Field

VALUES = st.dictionaries(st.sampled_from(Field), st.floats(allow_nan=False, allow_infinity=False), max_size=6)
STORED_IN_LAYOUT_1 = base64.b64decode(
    "AXgBY2AAgadgklLiAqUGgPUrUcWU21Qx5SdVTGHFb8oB/NIMDDJKP4CgFUTgBsG4pUAyDD8cHOqBAEyAGNgBQWkAQkll/g=="
)
ITS_READINGS = {7: {Field.POWER_WATTS: 672.747, Field.NVLINK_RECOVERIES: 2}, 9: {Field.LAST_XID: 79}}


def test_the_current_layout_holds_every_field():
    assert sorted(packing.FIELDS) == sorted(Field)


@settings(derandomize=True, max_examples=60, deadline=None)
@given(st.dictionaries(st.integers(1, 2**53), VALUES, max_size=4))
def test_packing_loses_nothing(readings):
    data = packing.pack(packing.frame_of(readings))
    assert packing.readings_of(packing.unpack(packing.LAYOUT, data)) == readings


def test_rows_already_stored_still_read():
    assert packing.readings_of(packing.unpack(1, STORED_IN_LAYOUT_1)) == ITS_READINGS


def test_a_row_from_a_layout_with_other_fields_reads_by_name(monkeypatch):
    frame = packing.frame_of({7: dict(zip(packing.FIELDS, [79, 5, 300], strict=False))})
    data = packing.pack(frame._replace(values=frame.values[:, :3]))
    monkeypatch.setitem(packing.LAYOUTS, 0, ("last_xid", "since_dropped", "power_watts"))
    assert packing.readings_of(packing.unpack(0, data)) == {7: {Field.LAST_XID: 79, Field.POWER_WATTS: 300}}
