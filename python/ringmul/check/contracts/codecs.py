"""The routines that make coefficients of bytes: FIPS 203's algorithms 6 to 8, Saber's, and
FIPS 204's algorithms 14, 18 and 19.

Each takes its output, then its input. Fields lie end to end, lowest bit first.
"""

import re
from collections.abc import Callable
from typing import Any, NamedTuple

from ringmul.check.contracts import mldsa, mlkem, saber
from ringmul.check.forms import Interval


class Reader(NamedTuple):
    """Coefficient i is `meaning` of field i."""

    length: int | None  # None if the last argument gives it
    bits: int
    meaning: Callable[[Any], Any] | None  # None for the field as it is
    within: Interval
    modulus: int = 1 << 16  # to which it is congruent
    element_bits: int = 16
    gap: int = 0  # bits after each field that count for nothing
    added: bool = False  # to the coefficient that was there, modulo 2^16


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
    element_bits: int = 16


Codec = Reader | Sampler | Bounded


def _binomial(bits: int, within: Interval) -> Reader:
    signs = [1] * (bits // 2) + [-1] * (bits // 2)
    assert Interval.up_to(bits // 2).within(within)

    def meaning(field: Any) -> Any:
        return sum(sign * (field >> k & 1) for k, sign in enumerate(signs))

    return Reader(mlkem.N, bits, meaning, Interval.up_to(bits // 2))


def _decompressed(bits: int) -> Reader:
    return Reader(mlkem.N, bits, lambda y: mlkem.Q * y + (1 << bits - 1) >> bits, mlkem.REDUCED)


def _subtracted(reader: Reader) -> Reader:
    meaning, within = reader.meaning, Interval(-reader.within.high, -reader.within.low)
    assert meaning
    return reader._replace(meaning=lambda field: -meaning(field), within=within, added=True)


def _twos_complement(bits: int) -> Reader:
    within = Interval.of_bits(bits, signed=True)
    return Reader(saber.N, bits, lambda field: field - (field >> bits - 1 << bits), within)


def _words(bits: int, meaning: Callable[[Any], Any]) -> Reader:
    within = Interval(*sorted((meaning(0), meaning((1 << bits) - 1))))
    assert within.within(mldsa.INTO_FORWARD)
    return Reader(mldsa.N, bits, meaning, within, 1 << 32, 32)


def _bit_unpack(depth: int, top: int) -> Reader:
    """For values from -depth to top."""
    return _words((depth + top).bit_length(), lambda field: top - field)


def taken_by_writer(name: str) -> Interval | None:
    """The coefficients that a routine may turn into bytes. This is tested, not proved."""
    if name == "ringmul_mlkem_pack":
        return mlkem.REDUCED
    return mlkem.HALFWORD if name.startswith("ringmul_mlkem_compress") else None


def codec_for(name: str, backend: str) -> Codec | None:
    patterns: dict[str, Callable[..., Codec]] = {
        r"mlkem_unpack(\d+)": lambda count: Reader(
            count, 12, lambda field: field, mlkem.unpacked(backend), mlkem.Q
        ),
        r"mlkem_accept(\d+)": lambda length: Sampler(8 * length // 12, 12, mlkem.Q),
        r"mlkem_noise(\d)": lambda eta: _binomial(2 * eta, mlkem.NOISE),
        r"mlkem_decompress(\d+)": _decompressed,
        r"mldsa_unpack_eta(\d)": lambda eta: _bit_unpack(eta, eta),
        "mldsa_unpack_t0": lambda: _bit_unpack(2**12 - 1, 2**12),
        r"mldsa_unpack_z(\d+)": lambda bits: _bit_unpack(2**bits - 1, 2**bits),
        "mldsa_unpack_t1": lambda: _words(10, lambda field: field << 13),
        "mldsa_unpack_candidates": lambda: Reader(
            None, 23, None, Interval.of_bits(23, signed=False), element_bits=32, gap=1
        ),
        r"mlkem_add_noise(\d)": lambda eta: _binomial(2 * eta, mlkem.NOISE)._replace(added=True),
        r"mlkem_add_decompressed(\d)": lambda bits: _decompressed(bits)._replace(added=True),
        r"mlkem_subtract_decompressed(\d)": lambda bits: _subtracted(_decompressed(bits)),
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
