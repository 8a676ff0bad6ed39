import pytest

from gpufleet.domain.xid import SxidEntry, XidEntry, sxid, xid


def test_a_common_xid_has_a_plain_title_and_its_action():
    mnemonic = "ROBUST_CHANNEL_GPU_HAS_FALLEN_OFF_THE_BUS"
    assert xid(79) == XidEntry(79, mnemonic, "GPU fell off the bus", "RESTART_BM")


@pytest.mark.parametrize(
    ("code", "title"),
    [(126, "Error in the GPU's copy engine 10"), (182, "PCIe reset failure"), (30, "Bad addr access")],
)
def test_a_rare_xid_is_titled_from_its_mnemonic(code, title):
    assert xid(code).title == title


def test_every_catalogued_xid_has_a_title_that_is_no_identifier():
    assert [code for code in range(1, 187) if "_" in xid(code).title or xid(code).title.isupper()] == []


def test_no_guidance_differs_from_ignore():
    assert (xid(171).action, xid(63).action) == ("", "IGNORE")


def test_sxids_carry_their_severity():
    assert sxid(10003) == SxidEntry(10003, "HOST_UNHANDLED_INTERRUPT", "always_fatal")


def test_unknown_codes_have_no_entry():
    assert (xid(0), xid(9999), sxid(79)) == (None, None, None)
