"""Lane-wise kernels on NEON's four words."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence

from ringmul.generate.backends.neon import codec
from ringmul.generate.backends.neon.modular import NeonLanes
from ringmul.generate.kernels import bit_fields
from ringmul.generate.kernels.lanewise import (
    COUNTED_GROUP,
    SIGN_BIT,
    WORD_BITS,
    WORD_BYTES,
    Lanewise,
    LanewiseKernel,
    doubling_reciprocal,
)
from ringmul.generate.kernels.reducers import Barrett
from ringmul.generate.machine.code import Count, Function, Iterations, Pointer, Register
from ringmul.generate.signature import Signature
from ringmul.isa import aarch64, neon
from ringmul.isa.forms import Form
from ringmul.isa.neon import VECTOR_BYTES

UNROLL = 4  # vectors in a turn, whose bytes fill one


class NeonLanewise(Lanewise[Register], NeonLanes):
    def __init__(self, name: str, signature: Signature, modulus: int) -> None:
        code = codec.kernel(name, signature)
        super().__init__(code, WORD_BITS, Barrett(modulus, WORD_BITS))
        self.signature = signature
        self._arguments = {parameter: code.argument() for parameter in signature.types}
        self._pointers = {
            b.name: Pointer(self._arguments[b.name], b.name) for b in signature.buffers
        }
        self._widened: dict[str, list[Register]] = {}
        self._narrowed: dict[str, list[Register]] = {}
        self._totals: list[Register] = []
        self._noted = 0

    def _words(self, form: Form, *operands: Register | int) -> Register:
        return self.code(form[self.shape], *operands)

    def sweep(self, count: int) -> Iterator[int]:
        turn = UNROLL * self.width
        with self.code.loop(f"{UNROLL} vectors", count // turn):
            yield from range(0, turn, self.width)
            for name, pointer in self._pointers.items():
                self.code.advance(pointer, turn * self.buffer(name).element.bits // 8)

    def load(self, buffer: str, at: int) -> Register:
        code, pointer = self.code, self._pointers[buffer]
        if self.buffer(buffer).element.bits == WORD_BITS:
            return code(neon.LDR, pointer.at(WORD_BYTES * at))
        if not at:
            whole = code(neon.LDR, pointer.at())
            halves = code(neon.USHLL["8b"], whole, 0), code(neon.USHLL2["16b"], whole, 0)
            forms = neon.USHLL["4h"], neon.USHLL2["8h"]
            self._widened[buffer] = [code(form, half, 0) for half in halves for form in forms]
        return self._widened[buffer][at // self.width]

    def store(self, buffer: str, at: int, value: Register) -> None:
        code, pointer = self.code, self._pointers[buffer]
        if self.buffer(buffer).element.bits == WORD_BITS:
            code.put(neon.STR, value, pointer.at(WORD_BYTES * at))
            return
        waiting = self._narrowed.setdefault(buffer, [])
        waiting.append(value)
        if len(waiting) == UNROLL:
            halves = (code(neon.UZP1["8h"], *two) for two in (waiting[:2], waiting[2:]))
            code.put(neon.STR, code(neon.UZP1["16b"], *halves), pointer.at())

    def unpack(self, bits: int, convert: Callable[[Register], Register]) -> None:
        code, (out, packed) = self.code, self._pointers.values()
        count = self.signature.buffers[0].count
        turns: Count
        if isinstance(count, int):
            fields = bit_fields.fields_for_windows(bits)
            turns = count // fields
        else:
            fields = COUNTED_GROUP
            turns = Iterations(code(aarch64.LSR, self._arguments[count], fields.bit_length() - 1))
        with code.loop(f"{fields} fields", turns):
            loaded: dict[int, Register] = {}
            for k, window in enumerate(bit_fields.windows(bits, fields)):
                if window.start not in loaded:
                    loaded[window.start] = code(neon.LDR, packed.at(window.start))
                field = code(
                    neon.TBL, loaded[window.start], code.vector_constant(window.indices, 1)
                )
                if bits % 8:
                    field = self._words(
                        neon.USHL, field, self.constant([-s for s in window.shifts])
                    )
                    field = self.masked(field, self.constant((1 << bits) - 1))
                code.put(neon.STR, convert(field), out.at(k * VECTOR_BYTES))
            code.advance(packed, fields * bits // 8)
            code.advance(out, fields * WORD_BYTES)

    def pack(self, bits: int, convert: Callable[[Register], Register]) -> None:
        """Short fields are narrowed first. A long one counts as a pair of half its width."""
        code, (out, source) = self.code, self._pointers.values()
        vectors = 2 * UNROLL if bits <= bit_fields.WIDEST else UNROLL
        turn = vectors * VECTOR_BYTES
        with code.loop(f"{vectors} vectors", self.signature.buffers[1].size // turn):
            fields = (convert(code(neon.LDR, source.at(at))) for at in range(0, turn, VECTOR_BYTES))
            for group in range(UNROLL):
                if bits <= bit_fields.WIDEST:
                    both = code(neon.UZP1["8h"], next(fields), next(fields))
                    codec.store_group(code, out, group * bits, both, bits)
                else:
                    codec.store_pairs(code, out, group * bits // 2, next(fields), bits // 2)
            code.advance(source, turn)
            code.advance(out, vectors * self.width * bits // 8)

    def constant(self, value: int | Sequence[int]) -> Register:
        return self.code.vector_constant(value, WORD_BYTES)

    def argument(self, name: str) -> Register:
        with self.code.hoisted():
            return self._words(neon.DUP, self._arguments[name])

    def scale(self, a: Register, factor: int) -> Register:
        return self.low_product(a, self.constant(factor))

    def multiply_add(self, total: Register, a: Register, factor: int) -> Register:
        return self._words(neon.MLA, total, a, self.constant(factor))

    def shift_left(self, a: Register, count: int) -> Register:
        return self._words(neon.SHL, a, count)

    def shift_right(self, a: Register, count: int, signed: bool = True) -> Register:
        return self._words(neon.SSHR if signed else neon.USHR, a, count)

    def shift_rounding(self, a: Register, count: int) -> Register:
        return self._words(neon.SRSHR, a, count)

    def masked(self, a: Register, mask: Register) -> Register:
        return self.code(neon.AND, a, mask)

    def cleared(self, a: Register, mask: Register) -> Register:
        return self.code(neon.BIC, a, mask)

    def magnitude(self, a: Register) -> Register:
        return self._words(neon.ABS, a)

    def above(self, a: Register, limit: Register) -> Register:
        return self._words(neon.CMGT, a, limit)

    def raised(self, a: Register, modulus: int) -> Register:
        return self._words(neon.UMIN, a, self.add(a, self.constant(modulus)))

    def nearest_quotient(self, a: Register, divisor: int, limit: int) -> Register:
        factor, shift = doubling_reciprocal(divisor, limit)
        return self.shift_rounding(self._words(neon.SQDMULH, a, self.constant(factor)), shift)

    def montgomery(
        self, terms: Sequence[Callable[[], tuple[Register, Register]]], modulus: int
    ) -> Register:
        code, first = self.code, terms[0]()
        halves = code(neon.SMULL["2s"], *first), code(neon.SMULL2["4s"], *first)

        def accumulate(a: Register, b: Register) -> None:
            code(neon.SMLAL["2s"], halves[0], a, b)
            code(neon.SMLAL2["4s"], halves[1], a, b)

        for term in terms[1:]:
            accumulate(*term())
        multiple = self.scale(self._words(neon.UZP1, *halves), -pow(modulus, -1, 1 << WORD_BITS))
        accumulate(multiple, self.constant(modulus))
        return self._words(neon.UZP2, *halves)

    def _fold(self, form: Form, a: Register) -> None:
        """Several totals take turns, so that none waits for its last addition."""
        if len(self._totals) < UNROLL:
            with self.code.hoisted():
                self._totals.append(self.code.vector_literal(0))
        total = self._totals[self._noted % UNROLL]
        self.code.put(form[self.shape], total, total, a)
        self._noted += 1

    def _folded(self, form: Form) -> Register:
        totals = self._totals
        while len(totals) > 1:
            totals = [*totals[2:], self._words(form, *totals[:2])]
        return totals[0]

    def note_magnitude(self, a: Register) -> None:
        self._fold(neon.UMAX, self.magnitude(a))

    def return_whether_reached(self, bound: str | int) -> None:
        code = self.code
        largest = code(neon.FMOV_TO_CORE, self._words(neon.UMAXV, self._folded(neon.UMAX)))
        limit = self._arguments[bound] if isinstance(bound, str) else code.literal(bound)
        below = code(aarch64.SUB["w"], largest, limit)
        code.returns(code(aarch64.LSR["w"], code(aarch64.MVN["w"], below), SIGN_BIT))

    def count(self, a: Register) -> None:
        self._fold(neon.ADD, a)

    def return_count(self) -> None:
        total = self._words(neon.ADDV, self._folded(neon.ADD))
        self.code.returns(self.code(neon.FMOV_TO_CORE, total))


def lower(name: str, kernel: LanewiseKernel, modulus: int) -> Function:
    lanes = NeonLanewise(name, kernel.signature, modulus)
    kernel.write(lanes)
    return lanes.code.finish()
