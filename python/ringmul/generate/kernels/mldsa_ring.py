"""The kernels of src/ring/mldsa/ring.h that go coefficient by coefficient, for every back end."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import Any, TypeVar

from ringmul.generate.kernels.bounds import require
from ringmul.generate.kernels.lanewise import (
    SIGN_BIT,
    WORD_BITS,
    WORD_BYTES,
    Lanewise,
    LanewiseKernel,
)
from ringmul.generate.kernels.mldsa import INTO_INVERSE, OUT_OF_FORWARD, N, Q
from ringmul.generate.kernels.reducers import montgomery_bound
from ringmul.generate.signature import (
    ALIGNMENT,
    BYTE,
    INT32,
    Buffer,
    Scalar,
    Signature,
    reads,
    updates,
    writes,
)

V = TypeVar("V")

TERMS = range(4, 9)  # of a dot product
DROPPED_BITS = 13  # d
PAIR_SHIFT = 11
CANDIDATE_BITS = 23
LARGEST_GAMMA1, LARGEST_GAMMA2 = 1 << 19, (Q - 1) // 32
HIGH_PART_BITS = 6

T0 = range(1 - (1 << DROPPED_BITS - 1), 1 + (1 << DROPPED_BITS - 1))
T1 = range(1 << CANDIDATE_BITS - DROPPED_BITS)
# The bits of a field, and the number that it is subtracted from.
DIFFERENCES = {"eta2": (3, 2), "eta4": (4, 4), "t0": (13, 1 << 12)}
DIFFERENCES |= {"z17": (18, 1 << 17), "z19": (20, 1 << 19)}


def _packed(access: Callable[..., Buffer], bits: int) -> Buffer:
    return access("bytes", BYTE, N * bits // 8)


def _factors(terms: int) -> tuple[Buffer, Buffer]:
    total = terms * (Q - 1) * OUT_OF_FORWARD
    require("a sum of products", montgomery_bound(total, Q, WORD_BITS) + 1, INTO_INVERSE)
    return reads("a", INT32, terms * N, Q - 1), reads("b", INT32, terms * N, OUT_OF_FORWARD)


def _product(lanes: Lanewise[V], at: int, terms: int) -> V:
    def term(place: int) -> tuple[V, V]:
        return lanes.load("a", place), lanes.load("b", place)

    return lanes.montgomery([partial(term, at + N * k) for k in range(terms)], Q)


def dot(terms: int) -> LanewiseKernel:
    def write(lanes: Lanewise[V]) -> None:
        for at in lanes.sweep(N):
            lanes.store("r", at, _product(lanes, at, terms))

    summary = f"r = {f'the sum of {terms} products ' * (terms > 1)}a b / 2^32."
    return LanewiseKernel(Signature(summary, writes("r", INT32, N, Q - 1), *_factors(terms)), write)


def multiply_add() -> LanewiseKernel:
    def write(lanes: Lanewise[V]) -> None:
        for at in lanes.sweep(N):
            product = _product(lanes, at, 1)
            lanes.store("r", at, lanes.add(lanes.load("r", at), product))

    total = updates("r", INT32, N, (max(TERMS) - 1) * (Q - 1), max(TERMS) * (Q - 1))
    return LanewiseKernel(Signature("r += a b / 2^32.", total, *_factors(1)), write)


def reduce() -> LanewiseKernel:
    def write(lanes: Lanewise[V]) -> None:
        for at in lanes.sweep(N):
            lanes.store("a", at, lanes.reduce(lanes.load("a", at), Q))

    a = updates("a", INT32, N, OUT_OF_FORWARD, Q - 1)
    return LanewiseKernel(Signature("Subtracts round(a / 2^23) q.", a), write)


def power2round() -> LanewiseKernel:
    def write(lanes: Lanewise[V]) -> None:
        for at in lanes.sweep(N):
            total = lanes.add(lanes.load("low", at), lanes.load("high", at))
            t = lanes.raised(lanes.reduce(total, Q), Q)
            high = lanes.shift_right(lanes.add(t, lanes.constant(-T0.start)), DROPPED_BITS)
            lanes.store("high", at, high)
            lanes.store("low", at, lanes.multiply_add(t, high, -(1 << DROPPED_BITS)))

    parts = updates("low", INT32, N, Q - 1, T0), updates("high", INT32, N, range(-11, 5), T1)
    return LanewiseKernel(Signature("Power2Round of low + high.", *parts), write)


def decompose(divisor: int) -> LanewiseKernel:
    """For gamma2 = (q - 1) / divisor."""
    gamma2, parts = (Q - 1) // divisor, divisor // 2

    def write(lanes: Lanewise[V]) -> None:
        for at in lanes.sweep(N):
            r = lanes.raised(lanes.load("a", at), Q)
            high = lanes.nearest_quotient(r, 2 * gamma2, Q - 1)
            # The part after the last is part 0, whose low parts are less by q, not by q - 1.
            wraps = lanes.above(high, lanes.constant(parts - 1))
            lanes.store("high", at, lanes.cleared(high, wraps))
            lanes.store("a", at, lanes.add(lanes.multiply_add(r, high, -2 * gamma2), wraps))

    signature = Signature(
        f"Decompose, for gamma2 = {gamma2}. It leaves the low part in `a`.",
        writes("high", BYTE, N, range(parts)).aligned(ALIGNMENT),
        updates("a", INT32, N, Q - 1, gamma2),
    )
    return LanewiseKernel(signature, write)


def exceeds() -> LanewiseKernel:
    def write(lanes: Lanewise[V]) -> None:
        for at in lanes.sweep(N):
            lanes.note_magnitude(lanes.load("a", at))
        lanes.return_whether_reached("bound")

    summary, a = "1 if a magnitude is `bound` or more, and else 0.", reads("a", INT32, N, Q - 1)
    return LanewiseKernel(
        Signature(summary, a, Scalar("bound", "int32_t"), result="uint32_t"), write
    )


def add_pair() -> LanewiseKernel:
    def write(lanes: Lanewise[V]) -> None:
        for at in lanes.sweep(N):
            both = lanes.reduce(lanes.load("pair", at), Q)
            high = lanes.shift_rounding(both, PAIR_SHIFT)
            low = lanes.multiply_add(both, high, -(1 << PAIR_SHIFT))
            for place, part in (at, low), (N + at, high):
                total = lanes.add(lanes.load("a", place), part)
                lanes.store("a", place, total)
                lanes.note_magnitude(total)
        lanes.return_whether_reached("bound")

    signature = Signature(
        f"With pair = low + 2^{PAIR_SHIFT} high, adds the lows and then the highs to `a`. "
        "Returns 1 if a sum's magnitude is `bound` or more, and else 0.",
        updates("a", INT32, 2 * N, LARGEST_GAMMA1, LARGEST_GAMMA1 + (Q >> PAIR_SHIFT)),
        reads("pair", INT32, N, Q - 1),
        Scalar("bound", "int32_t"),
        result="uint32_t",
    )
    return LanewiseKernel(signature, write)


def make_hints() -> LanewiseKernel:
    """A high part is below 64, so it decides |64 s - high| > 64 gamma2 only at s = -gamma2."""

    def write(lanes: Lanewise[V]) -> None:
        limit = lanes.shift_left(lanes.argument("gamma2"), HIGH_PART_BITS)
        for at in lanes.sweep(N):
            s = lanes.add(lanes.load("low", at), lanes.load("shift", at))
            both = lanes.multiply_add(lanes.load("hints", at), s, -(1 << HIGH_PART_BITS))
            hint = lanes.shift_right(lanes.subtract(limit, lanes.magnitude(both)), SIGN_BIT, False)
            lanes.store("hints", at, hint)
            lanes.count(hint)
        lanes.return_count()

    signature = Signature(
        "MakeHint, from the high parts in `hints` and s = low + shift. Returns the count of ones.",
        updates("hints", BYTE, N, range(1 << HIGH_PART_BITS), range(2)).aligned(ALIGNMENT),
        *(reads(name, INT32, N, LARGEST_GAMMA2) for name in ("low", "shift")),
        Scalar("gamma2", "int32_t"),
        result="uint32_t",
    )
    return LanewiseKernel(signature, write)


def unpack_candidates() -> LanewiseKernel:
    def write(lanes: Lanewise[V]) -> None:
        def candidate(field: V) -> V:
            value = lanes.masked(field, lanes.constant((1 << CANDIDATE_BITS) - 1))
            lanes.note_magnitude(value)
            return value

        lanes.unpack(24, candidate)
        lanes.return_whether_reached(Q)

    signature = Signature(
        f"The low {CANDIDATE_BITS} bits of each 3 bytes. Returns 1 if one is q or more, else 0.",
        writes("a", INT32, "count", range(1 << CANDIDATE_BITS)).aligned(WORD_BYTES),
        reads("bytes", BYTE, "3 count"),
        Scalar("count"),
        result="uint32_t",
    )
    return LanewiseKernel(signature, write)


def _subtracted_from(top: int, bits: int) -> range:
    return range(top + 1 - (1 << bits), top + 1)


def unpack_difference(bits: int, top: int) -> LanewiseKernel:
    def write(lanes: Lanewise[V]) -> None:
        lanes.unpack(bits, lambda field: lanes.subtract(lanes.constant(top), field))

    a = writes("a", INT32, N, _subtracted_from(top, bits))
    return LanewiseKernel(
        Signature(f"{top} - field, of {bits} bits.", a, _packed(reads, bits)), write
    )


def pack_difference(bits: int, top: int) -> LanewiseKernel:
    def write(lanes: Lanewise[V]) -> None:
        lanes.pack(bits, lambda value: lanes.subtract(lanes.constant(top), value))

    a = reads("a", INT32, N, _subtracted_from(top, bits))
    return LanewiseKernel(
        Signature(f"Packs {top} - a in {bits} bits.", _packed(writes, bits), a), write
    )


def unpack_t1() -> LanewiseKernel:
    bits = CANDIDATE_BITS - DROPPED_BITS

    def write(lanes: Lanewise[V]) -> None:
        lanes.unpack(bits, lambda field: lanes.shift_left(field, DROPPED_BITS))

    summary = f"2^{DROPPED_BITS} field, of {bits} bits."
    return LanewiseKernel(
        Signature(summary, writes("a", INT32, N, range(Q)), _packed(reads, bits)), write
    )


def pack_t1() -> LanewiseKernel:
    bits = CANDIDATE_BITS - DROPPED_BITS
    signature = Signature(f"Packs {bits} bits.", _packed(writes, bits), reads("a", INT32, N, T1))
    return LanewiseKernel(signature, lambda lanes: lanes.pack(bits, lambda value: value))


def _joined(lanes: Lanewise[V], word: V, bits: int) -> V:
    """Close the gaps between the four bytes of a word, which have so many bits each."""
    odd = lanes.masked(lanes.shift_right(word, 8), lanes.constant(0x00FF00FF))
    halves = lanes.multiply_add(word, odd, (1 << bits) - (1 << 8))
    return lanes.multiply_add(halves, lanes.shift_right(halves, 16), (1 << 2 * bits) - (1 << 16))


def _modulo_5(lanes: Lanewise[V], word: V) -> V:
    """Of each byte. 13 / 64 is near enough to 1 / 5 below 15, and no product leaves its byte."""
    quotients = lanes.shift_right(lanes.scale(word, 13), 6)
    return lanes.multiply_add(word, lanes.masked(quotients, lanes.constant(0x03030303)), -5)


def pack_bytes(bits: int, modulo_5: bool = False) -> LanewiseKernel:
    """Four values make one field."""

    def write(lanes: Lanewise[Any]) -> None:
        lanes.pack(
            WORD_BYTES * bits,
            lambda word: _joined(lanes, _modulo_5(lanes, word) if modulo_5 else word, bits),
        )

    values = reads("values", BYTE, N, range(15 if modulo_5 else 1 << bits)).aligned(ALIGNMENT)
    summary = f"Packs each value {'modulo 5 ' * modulo_5}in {bits} bits."
    return LanewiseKernel(Signature(summary, _packed(writes, bits), values), write)


def kernels() -> dict[str, dict[str, LanewiseKernel]]:
    """By the portable file that they replace, and by name."""
    return {
        "products": {
            "multiply": dot(1),
            "multiply_add": multiply_add(),
            **{f"dot{terms}": dot(terms) for terms in TERMS},
            "reduce": reduce(),
        },
        "uniform": {"unpack_candidates": unpack_candidates()},
        "rounding": {
            "power2round": power2round(),
            **{f"decompose{divisor}": decompose(divisor) for divisor in (88, 32)},
            "exceeds": exceeds(),
            "add_pair": add_pair(),
            "make_hints": make_hints(),
        },
        "unpack": {
            "unpack_t1": unpack_t1(),
            **{f"unpack_{name}": unpack_difference(*how) for name, how in DIFFERENCES.items()},
        },
        "pack": {
            "pack_t1": pack_t1(),
            **{f"pack_{n}": pack_difference(*DIFFERENCES[n]) for n in ("t0", "z17", "z19")},
        },
        "pack_bytes": {
            "pack_modulo5": pack_bytes(3, modulo_5=True),
            **{f"pack{bits}": pack_bytes(bits) for bits in (4, 6)},
        },
    }
