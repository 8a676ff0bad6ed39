"""What the driver's error codes mean: Xids for GPUs, SXids for NVSwitches."""

import csv
import re
from dataclasses import dataclass
from functools import cache
from importlib.resources import files


@dataclass(frozen=True, slots=True)
class XidEntry:
    code: int
    mnemonic: str
    title: str
    # NVIDIA's immediate action, such as RESET_GPU. Empty means no guidance, which is not IGNORE.
    action: str


@dataclass(frozen=True, slots=True)
class SxidEntry:
    code: int
    name: str
    # `non_fatal`, `fatal`, or `always_fatal` for one that takes down the whole fabric.
    severity: str


_TITLES = {
    8: "GPU stopped making progress on a job",
    11: "Job sent the GPU an invalid command",
    13: "GPU hit an exception in a job's code",
    25: "Job sent the GPU an illegal command",
    31: "Illegal GPU memory access",
    32: "Corrupt command stream reached the GPU",
    37: "GPU firmware was sent a command it lacks",
    38: "GPU firmware watchdog timed out",
    43: "GPU stopped a job after a fault",
    44: "GPU fault while switching between jobs",
    45: "Driver cleaned up a job's GPU work",
    46: "GPU timed out",
    48: "Uncorrectable GPU memory error",
    54: "GPU is missing auxiliary power",
    56: "Display engine error",
    60: "GPU security processor error",
    61: "GPU power controller hit a breakpoint",
    62: "GPU power controller halted",
    63: "Faulty GPU memory was marked for remapping",
    64: "Faulty GPU memory could not be remapped",
    66: "GPU firmware blocked a register access",
    67: "GPU firmware check failed",
    69: "GPU rejected a graphics or compute command",
    74: "NVLink error",
    78: "Virtual GPU failed to start",
    79: "GPU fell off the bus",
    80: "Commands were corrupted on the way to the GPU",
    92: "High rate of corrected GPU memory errors",
    93: "GPU's error record was rewritten too often",
    94: "GPU memory error, contained to one job",
    95: "GPU memory error that was not contained",
    106: "Test message from the management bus",
    107: "Silent test message from the management bus",
    109: "GPU timed out switching between jobs",
    110: "GPU security fault",
    119: "GPU firmware (GSP) stopped answering",
    120: "GPU firmware (GSP) crashed",
    121: "Corrected errors on the link between CPU and GPU",
    136: "NVLink failed to come up",
    137: "Illegal access to another GPU over NVLink",
    140: "Uncorrectable GPU memory error that the driver could not handle",
    143: "GPU failed to initialize",
    144: "NVLink error (SAW unit)",
    145: "NVLink receive error",
    146: "NVLink transmit error",
    147: "NVLink error (TREX unit)",
    148: "NVLink error (port control)",
    149: "NVLink connection error",
    150: "NVLink management engine error",
    151: "Encryption key rotation failed",
    154: "Driver changed the recovery that this GPU needs",
    155: "NVLink was reported down by software",
    156: "Faulty part of the GPU was taken out of use",
    157: "Faulty part of the GPU could not be taken out of use",
    158: "Fatal GPU timeout",
    159: "Protocol error on the link between CPU and GPU",
    160: "Faulty GPU memory channel was marked for repair",
    161: "Faulty GPU memory channel could not be repaired",
    162: "GPU power smoothing is on again",
    163: "GPU power smoothing switched off",
    164: "GPU power smoothing circuit is nearly worn out",
    165: "GPU power smoothing circuit is worn out",
    166: "NVLink encryption error",
    167: "Fatal PCIe timeout",
    168: "GPU has less usable memory than it should",
    169: "GPU security processor halted",
    170: "Secure NVLink error",
    171: "Uncorrectable error in the GPU's main memory",
    172: "Uncorrectable error in the GPU's on-chip memory",
}
_ENGINES = {
    "CE": "copy engine",
    "NVDEC": "video decoder",
    "NVENC": "video encoder",
    "NVJPG": "JPEG decoder",
    "OFA": "optical flow engine",
}
_ENGINE_ERROR = re.compile(rf"({'|'.join(_ENGINES)})(\d+)_ERROR")
_SPELLINGS = {"ERR": "error", "NVLINK": "NVLink", "PCIE": "PCIe", "INFOROM": "InfoROM"} | {
    word: word
    for word in ("C2C", "DLA", "FB", "FIFO", "GPU", "GR", "GSP", "OOM", "PMU", "RPC", "SMMU", "SPI")
}


def xid(code: int) -> XidEntry | None:
    return _xids().get(code)


def sxid(code: int) -> SxidEntry | None:
    return _sxids().get(code)


@cache
def _xids() -> dict[int, XidEntry]:
    entries = {}
    for row in _table("xid.csv"):
        code, mnemonic = int(row["code"]), row["mnemonic"]
        entries[code] = XidEntry(
            code, mnemonic, _TITLES.get(code) or _spell(mnemonic), row["immediate_action"]
        )
    return entries


@cache
def _sxids() -> dict[int, SxidEntry]:
    entries = (SxidEntry(int(row["code"]), row["short_name"], row["severity"]) for row in _table("sxid.csv"))
    return {entry.code: entry for entry in entries}


def _table(name: str) -> list[dict[str, str]]:
    return list(csv.DictReader((files("gpufleet.domain") / name).read_text("utf-8").splitlines()))


def _spell(mnemonic: str) -> str:
    name = mnemonic.removeprefix("ROBUST_CHANNEL_")
    if engine := _ENGINE_ERROR.fullmatch(name):
        return f"Error in the GPU's {_ENGINES[engine[1]]} {engine[2]}"
    phrase = " ".join(_SPELLINGS.get(word, word.lower()) for word in name.split("_"))
    return phrase[0].upper() + phrase[1:]
