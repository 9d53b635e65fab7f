"""Nussbaumer's transform, then striding Toom-4, all modulo 2^32 (after Hwang et al., 2024/1649).

With y = x^16, a polynomial is 16 coefficients of x, each a polynomial modulo y^16 + 1. There y is a
root of unity of order 32, so a cyclic FFT of length 32 needs only additions: a twiddle picks other
words. Each of the 32 products is split into seven 4 x 4 Toeplitz products. The FFT costs five bits
and Toom-4 three, and no multiply is long or modular.

An image is 32 cells of 7 leaves, then a gap. Between its two passes the FFT's data lies in a row
at the image's end, where the gap keeps it clear of the cells being written.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence

from ringmul.algebra.striding import WAYS, Toom4
from ringmul.generate.backends.armv7m import striding
from ringmul.generate.backends.armv7m.scalar_code import WORD, ScalarCode
from ringmul.generate.backends.armv7m.word_lanes import WordLanes
from ringmul.generate.kernels.images import Images
from ringmul.generate.machine.code import Address, Function, Pointer, Register
from ringmul.generate.plan import PlanError, Problem
from ringmul.generate.signature import (
    INT16,
    UINT32,
)
from ringmul.isa import thumb
from ringmul.isa.thumb import ADD, LDR, STR, STRD, SUB

M = 16  # coefficients of x, and of y
CELLS, RADIX, TOOM = 2 * M, 4, Toom4()
POLY_BYTES, LEAF_BYTES = M * WORD, WAYS * WORD
CELL_BYTES = TOOM.points * LEAF_BYTES
IMAGE_BYTES = CELLS * CELL_BYTES + RADIX * POLY_BYTES
ROW = IMAGE_BYTES - CELLS * POLY_BYTES
LEAF_OF_POINT = (0, 1, 2, 4, 5, 6, 3)  # the values at 0 and infinity stay where they are
COLUMN_ORDER = (0, 2, 1, 3)  # puts the coefficients of y^j and y^(j + 8) side by side

Place = Callable[[int, int], Address]  # of a polynomial of the butterfly, and a power of y
Words = dict[int, Register]  # two coefficients of a polynomial, eight apart, by power of y


def _offset(power: int) -> int:
    """Within a polynomial, transposed so that Toom-4 can work in place."""
    return power % WAYS * LEAF_BYTES + COLUMN_ORDER[power // WAYS] * WORD


def _exponent(node: int) -> int:
    """A node of the FFT's tree, numbered as in a heap, is x^m - y^exponent."""
    return 0 if node == 1 else _exponent(node // 2) // 2 + M * (node % 2)


def _butterfly(code: ScalarCode, u: Words, v: Words, twiddle: int) -> tuple[Words, Words]:
    """u + y^twiddle v and u - y^twiddle v."""
    plus, minus = {}, {}
    for j, word in u.items():
        wraps, source = divmod(j - twiddle, M)
        forms = (SUB, ADD) if wraps % 2 else (ADD, SUB)
        plus[j], minus[j] = (code(form, word, v[source]) for form in forms)
    return plus, minus


def _inverse_butterfly(code: ScalarCode, u: Words, v: Words, twiddle: int) -> tuple[Words, Words]:
    """u + v and (u - v) / y^twiddle."""
    total, difference = {}, {}
    for j, word in u.items():
        wraps, target = divmod(j - twiddle, M)
        total[j] = code(ADD, word, v[j])
        difference[target] = code(SUB, *((v[j], word) if wraps % 2 else (word, v[j])))
    return total, difference


def _two_layers(
    code: ScalarCode, node: int, load: Callable[[int, int], Register], target: Place, inverse: bool
) -> None:
    """Four polynomials, eight words at a time."""
    top, left, right = (_exponent(n) // 2 for n in (node, 2 * node, 2 * node + 1))
    for j in range(M // 2):
        starts = [j] * RADIX if inverse else [j, j - left, j - top, j - left - top]
        powers = [(start % (M // 2), start % (M // 2) + M // 2) for start in starts]
        x = [{power: load(k, power) for power in powers[k]} for k in range(RADIX)]
        if inverse:
            x[0], x[1] = _inverse_butterfly(code, x[0], x[1], left)
            x[2], x[3] = _inverse_butterfly(code, x[2], x[3], right)
            for k in (0, 1):
                x[k], x[k + 2] = _inverse_butterfly(code, x[k], x[k + 2], top)
        else:
            for k in (0, 1):
                x[k], x[k + 2] = _butterfly(code, x[k], x[k + 2], top)
            x[0], x[1] = _butterfly(code, x[0], x[1], left)
            x[2], x[3] = _butterfly(code, x[2], x[3], right)
        for k, words in enumerate(x):
            code(STRD, words[min(words)], words[max(words)], target(k, min(words)))


def _polynomials(pointer: Pointer, start: int, distance: int) -> Place:
    return lambda k, power: pointer.at(start - pointer.position + k * distance + _offset(power))


def _words_at(code: ScalarCode, place: Place) -> Callable[[int, int], Register]:
    return lambda k, power: code(LDR, place(k, power))


def _inner_pass(code: ScalarCode, image: Pointer, inverse: bool) -> None:
    """Layers 4 and 5, between the row and the cells. Each group has other twiddles."""
    row = code.offset_copy(image, ROW)
    groups = range(CELLS // RADIX)
    for group in reversed(groups) if inverse else groups:
        code.section("layers 4 and 5")
        code.seek(row, ROW + group * RADIX * POLY_BYTES)
        code.seek(image, group * RADIX * CELL_BYTES)
        places = [
            _polynomials(p, p.position, d) for p, d in ((row, POLY_BYTES), (image, CELL_BYTES))
        ]
        source, target = reversed(places) if inverse else places
        _two_layers(code, len(groups) + group, _words_at(code, source), target, inverse)
    code.section()
    code.seek(image, 0)


def _leaf_word(image: Pointer, leaf: int, column: int) -> Address:
    return image.at(leaf * LEAF_BYTES + COLUMN_ORDER[column] * WORD)


def _evaluate(name: str, images: Images) -> Function:
    code = ScalarCode(name, images.evaluate)
    image, source = code.pointer_argument("image"), code.pointer_argument("a")

    def coefficient(k: int, power: int) -> Register:
        return code(thumb.LDRSH, source.at(2 * (RADIX * k + M * power)))

    for half in (0, 1):  # the upper half of the input is zero, so layer 1 only copies
        code.seek(image, ROW + half * M * POLY_BYTES)
        code.seek(source, 0)
        with code.walk("layers 2 and 3", image, POLY_BYTES, M // RADIX):
            target = _polynomials(image, image.position, RADIX * POLY_BYTES)
            _two_layers(code, 2 + half, coefficient, target, False)
            code.advance(source, 2)
    _inner_pass(code, image, False)

    def evaluate(column: int) -> None:
        def store(point: int, value: Register) -> None:
            if point not in (0, TOOM.points - 1):
                code(STR, value, _leaf_word(image, LEAF_OF_POINT[point], column))

        lanes = WordLanes(code, 32)
        striding.evaluate_column(
            lanes, TOOM, lambda k: code(LDR, _leaf_word(image, k, column)), store
        )

    with code.walk(TOOM.name, image, CELL_BYTES, CELLS):
        for column in range(WAYS):
            evaluate(column)
    return code.finish()


def _interpolate_cell(code: ScalarCode, image: Pointer) -> None:
    lanes, carried = WordLanes(code, 32), None

    def load(leaves: Sequence[int], column: int) -> striding.Loader:
        return lambda k: code(LDR, _leaf_word(image, leaves[k], column))

    def store(k: int, value: Register, column: int = 0) -> None:
        code(STR, value, _leaf_word(image, k, column))

    for column in range(WAYS):
        values, carried = striding.interpolate_column(
            lanes, TOOM, load(LEAF_OF_POINT, column), carried
        )
        for k, value in enumerate(values):
            store(k, value, column)
    striding.wrap_around(lanes, carried or (), load(range(WAYS), 0), store)


def _interpolate(name: str, images: Images) -> Function:
    code, bits = ScalarCode(name, images.interpolate), images.problem.bits
    parked_out = code.park(code.pointer_argument("r"))
    image = code.pointer_argument("image")
    with code.walk(TOOM.name, image, CELL_BYTES, CELLS):
        _interpolate_cell(code, image)
    _inner_pass(code, image, True)

    row = code.offset_copy(image, ROW)
    for half in (0, 1):
        code.seek(row, ROW + half * M * POLY_BYTES)
        code.seek(image, half * M * POLY_BYTES)
        with code.walk("layers 2 and 3", image, POLY_BYTES, M // RADIX):
            source, target = (_polynomials(p, p.position, RADIX * POLY_BYTES) for p in (row, image))
            _two_layers(code, 2 + half, _words_at(code, source), target, True)
            code.advance(row, POLY_BYTES)

    code.seek(image, 0)
    out = parked_out.fetch()
    with code.walk("layer 1, and x^16 = y", image, POLY_BYTES, M):
        halves = _words_at(code, _polynomials(image, 0, M * POLY_BYTES))
        last = halves(0, M - 1), halves(1, M - 1)
        high = code(SUB, last[1], last[0])
        for power in range(M):
            plus, minus = last if power == M - 1 else (halves(0, power), halves(1, power))
            total = code(ADD, code(ADD, plus, minus), high)
            code(
                thumb.STRH,
                code(thumb.UBFX, total, CELLS.bit_length() - 1, bits),
                out.at(2 * M * power),
            )
            if power < M - 1:
                high = code(SUB, plus, minus)
        code.advance(out, 2)
    return code.finish()


def _leaves(name: str, images: Images, accumulates: bool) -> Function:
    code = ScalarCode(name, images.leaves(accumulates))
    out = code.pointer_argument("out")
    sources = [code.pointer_argument("a") if accumulates else out, code.pointer_argument("b")]
    with code.walk("seven Toeplitz products", out, CELL_BYTES, CELLS):
        for leaf in range(TOOM.points):
            a, b = ([code(LDR, _leaf_word(p, leaf, k)) for k in range(WAYS)] for p in sources)
            for first in (0, 1):
                columns = first, first + 2
                sums = [
                    code(LDR, _leaf_word(out, leaf, k)) if accumulates else None for k in columns
                ]
                results = []
                for k, total in zip(columns, sums, strict=True):
                    for i in range(WAYS):
                        form = thumb.MLS if i > k else thumb.MLA
                        total = (
                            code(form, a[i], b[k - i], total)
                            if total
                            else code(thumb.MUL, a[i], b[k])
                        )
                    results.append(total)
                code(STRD, *filter(None, results), _leaf_word(out, leaf, first))
        for pointer in sources:
            if pointer is not out:
                code.advance(pointer, CELL_BYTES)
    return code.finish()


def nussbaumer_kernels(problem: Problem, prefix: str) -> list[Function]:
    if problem.n != M * M or problem.bits + TOOM.lost_bits + CELLS.bit_length() - 1 > 32:
        raise PlanError("Nussbaumer's transform takes 256 coefficients of at most 24 bits")
    images = Images(problem, UINT32, IMAGE_BYTES // WORD, coefficient=INT16)
    return [
        _evaluate(f"{prefix}_evaluate", images),
        _leaves(f"{prefix}_multiply", images, False),
        _leaves(f"{prefix}_accumulate", images, True),
        _interpolate(f"{prefix}_interpolate", images),
    ]
