"""Counters that start again, stick at their greatest value, and count in odd units."""

import math

import numpy as np
from numpy.typing import NDArray

Table = NDArray[np.float64]

# InfiniBand counts its data in words of four bytes.
BITS_A_WORD = 32
PORT_COUNTER_BITS = {"symbol_error": 16, "port_rcv_errors": 16, "link_downed": 8, "link_error_recovery": 8}


def rises(before: Table, after: Table) -> Table:
    """After a fall, the counter began again from zero. NaN where either is unknown."""
    return np.where(after < before, after, after - before)


def is_saturated(values: Table, bits: int) -> NDArray[np.bool_]:
    return values == 2**bits - 1


def unpacked_ber(packed: float) -> float:
    """NVLink 5 gives its bit error rate as a mantissa and a negative exponent. The least one means none."""
    mantissa, exponent = (int(packed) >> 8) & 15, int(packed) & 255
    return 0.0 if exponent == 255 else mantissa * 10.0**-exponent


def below(bits: float) -> float:
    """The rate that no error in that many bits rules out, with one-sided 95% confidence."""
    return -math.log(0.05) / bits
