"""All the division steps of src/ring/ntru/invert.h in one loop. A vector is a word of each of a
row's two polynomials, and the first vectors of each plane stay in registers."""

from __future__ import annotations

from collections.abc import Sequence

from ringmul.algebra.divsteps import F_SIGN, G_SIGN, F, G
from ringmul.generate.kernels.ntru.application.vector_code import Op, V, VectorCode, Writer
from ringmul.generate.signature import (
    UINT32,
    Signature,
    updates,
)

WORKING_REGISTERS = {2: 7, 3: 14}  # by modulus


def _update(
    kernel: VectorCode[V], old: Sequence[V], masks: Sequence[V], into: Sequence[V | None]
) -> list[V]:
    """algebra/divsteps.py, with selection by exclusive or so that f may change in place."""
    swap, add, *negate = masks
    term = kernel(Op.AND, old[F], add)
    total = kernel(Op.XOR, old[G], term, None if negate else into[G])
    if not negate:
        return [kernel(Op.XOR, old[F], kernel(Op.AND, total, swap), into[F]), total]
    f = kernel(Op.XOR, old[F], kernel(Op.AND, total, swap), into[F])  # swap implies add
    term_sign = kernel(Op.XOR, old[F_SIGN], negate[0])
    flip = kernel(Op.AND, kernel(Op.XOR, kernel(Op.XOR, term, term_sign), old[G_SIGN]), old[G])
    g = kernel(Op.OR, total, flip, into[G])
    g_sign = kernel(Op.XOR, term_sign, flip, into[G_SIGN])
    change = kernel(Op.AND, kernel(Op.XOR, old[F_SIGN], old[G_SIGN]), swap)
    return [f, g, kernel(Op.XOR, old[F_SIGN], change, into[F_SIGN]), g_sign]


def _decide(kernel: VectorCode[V], first: Sequence[V], minus_delta: V) -> list[V]:
    """Return the masks for swapping, adding and negating, and step delta."""
    add = kernel.first_bit_mask(first[G])
    swap = kernel(Op.AND, add, kernel.sign_masks(minus_delta))
    kernel(Op.ADD32, kernel(Op.XOR, minus_delta, swap), kernel.invert(swap), minus_delta)
    if len(first) == 2:
        return [swap, add]
    same = kernel.invert(kernel(Op.XOR, first[F_SIGN], first[G_SIGN]))
    return [swap, add, kernel.first_bit_mask(same)]


def _steps(kernel: VectorCode[V], n: int, words: int, p: int) -> None:
    planes = range(2 * (p - 1))
    resident = min(words, max(1, (kernel.registers - WORKING_REGISTERS[p]) // len(planes)))

    def offset(plane: int, word: int) -> int:
        return (plane * words + word) * kernel.lanes // 2

    held = {
        (plane, word): kernel.variable(kernel.load("planes", offset(plane, word)))
        for plane in planes
        for word in range(resident)
    }

    def value(plane: int, word: int) -> V:
        return held[plane, word] if word < resident else kernel.load("planes", offset(plane, word))

    minus_delta = kernel.variable(kernel.invert(kernel.constant([0])))
    with kernel.loop("a step", 2 * (n - 1) - 1):
        masks = _decide(kernel, [value(plane, 0) for plane in planes], minus_delta)
        fallen = {}
        for word in range(words):
            places = [(plane, word - (plane in (G, G_SIGN))) for plane in planes]
            old = [value(plane, word) for plane in planes]
            new = _update(kernel, old, masks, [held.get(place) for place in places])
            for place, one in zip(places, new, strict=True):
                if place[1] < 0:
                    fallen[place[0], words - 1] = one
                elif place not in held:
                    kernel.store("planes", offset(*place), one)
        for place, one in fallen.items():
            rotated = kernel.rotate_words(one, held.get(place))
            if place not in held:
                kernel.store("planes", offset(*place), rotated)
    for place, one in held.items():
        kernel.store("planes", offset(*place), one)


def write_divsteps(writer: Writer[V], n: int) -> None:
    word_bits = 8 * writer.lanes
    words = -(-n // word_bits)
    for p in (2, 3):
        summary = (
            f"Takes every step modulo {p}, on polynomials of {words} words of {word_bits} bits."
        )
        planes = updates("planes", UINT32, (2 * p - 2) * words * writer.lanes // 2)
        with writer.function(f"divsteps{n}_mod{p}", Signature(summary, planes)) as kernel:
            _steps(kernel, n, words, p)
