"""The routines whose results go into a multiplier: FIPS 203's algorithms 6 to 8, and Saber's.

Each takes its output, then its input. Fields lie end to end, lowest bit first.
"""

import re
from collections.abc import Callable
from typing import Any, NamedTuple

from ringmul.check.contracts import mlkem, saber
from ringmul.check.forms import Interval


class Reader(NamedTuple):
    """Coefficient i is `meaning` of field i."""

    length: int
    bits: int
    meaning: Callable[[Any], Any]
    within: Interval
    modulus: int = 1 << 16  # to which it is congruent


class Sampler(NamedTuple):
    """Appends the fields that are below a bound, in their order, and returns the new end."""

    length: int
    bits: int
    bound: int

    @property
    def within(self) -> Interval:
        return Interval(0, self.bound - 1)


class Bounded(NamedTuple):
    """Only the range of its results is claimed."""

    length: int
    within: Interval


Codec = Reader | Sampler | Bounded


def _binomial(bits: int, within: Interval) -> Reader:
    signs = [1] * (bits // 2) + [-1] * (bits // 2)
    assert Interval.up_to(bits // 2).within(within)

    def meaning(field: Any) -> Any:
        return sum(sign * (field >> k & 1) for k, sign in enumerate(signs))

    return Reader(mlkem.N, bits, meaning, Interval.up_to(bits // 2))


def _decompressed(bits: int) -> Reader:
    return Reader(mlkem.N, bits, lambda y: mlkem.Q * y + (1 << bits - 1) >> bits, mlkem.REDUCED)


def _twos_complement(bits: int) -> Reader:
    within = Interval.of_bits(bits, signed=True)
    return Reader(saber.N, bits, lambda field: field - (field >> bits - 1 << bits), within)


def codec_for(name: str, backend: str) -> Codec | None:
    patterns: dict[str, Callable[..., Codec]] = {
        r"mlkem_unpack(\d+)": lambda count: Reader(
            count, 12, lambda field: field, mlkem.unpacked(backend), mlkem.Q
        ),
        r"mlkem_accept(\d+)": lambda length: Sampler(8 * length // 12, 12, mlkem.Q),
        r"mlkem_noise(\d)": lambda eta: _binomial(2 * eta, mlkem.NOISE),
        r"mlkem_decompress(\d+)": _decompressed,
        r"saber_unpack(\d+)": lambda bits: Reader(
            saber.N, bits, lambda field: field, Interval.of_bits(bits, signed=False)
        ),
        r"saber_unpack_secret(\d+)": _twos_complement,
        r"saber_sample(\d+)": lambda bits: _binomial(bits, saber.SMALL.range),
        "saber_add_multiple": lambda: Bounded(saber.N, saber.UNSIGNED.range),
    }
    for pattern, codec in patterns.items():
        if found := re.fullmatch(f"ringmul_{pattern}", name):
            return codec(*map(int, found.groups()))
    return None
