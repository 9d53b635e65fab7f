"""The 32-bit NTT and its inverse, two layers to a pass (Becker et al., section 6.4).

Four vectors hold a radix-4 butterfly; a third layer would not fit in eight registers. Down to
layer 6 a vector shares one root, which sits in core registers. Layers 7 and 8 work inside vectors,
so their pass transposes with VLD4, takes roots from vectors, and leaves its output transposed.
"""

from __future__ import annotations

import itertools
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from ringmul.generate.backends.helium.modular import Arithmetic, Twiddle
from ringmul.generate.backends.helium.vectors import (
    Stream,
    constant_vectors,
    load_four_way,
    store_four_way,
)
from ringmul.generate.kernels.bounds import Lowered, RangeError
from ringmul.generate.kernels.butterflies import Bounded, cooley_tukey, gentleman_sande, subtree
from ringmul.generate.machine.builder import Code
from ringmul.generate.machine.code import Function, Pointer
from ringmul.generate.plan import NttPlan
from ringmul.isa.helium import VADD, VBIC_IMMEDIATE, VECTOR_BYTES, VLDRW, VSTRW, scatter, vldr, vstr
from ringmul.isa.thumb import LDRD

WORD = 4
LANES = VECTOR_BYTES // WORD
RADIX = 4
SCALAR_ROOT_PASSES = 3

# A residue expanded to (b3, b2, b1, b0, z b3, z b2, z b1). The last one is stored with z b0 too.
EXPANDED_BYTES = 7 * WORD

Roots = Callable[[int], Twiddle]
Network = Callable[[Sequence[Bounded], Roots], list[Bounded]]


@dataclass(frozen=True)
class NttLowering:
    plan: NttPlan
    arithmetic: type[Arithmetic]
    prefix: str

    @property
    def passes(self) -> int:
        return self.plan.ntt.layers // 2

    @property
    def image_bytes(self) -> int:
        return self.plan.ntt.n * WORD

    @property
    def expands(self) -> bool:
        return self.plan.ntt.residue_length > 1

    @property
    def prepared_bytes(self) -> int:
        expanded = self.plan.ntt.residues * EXPANDED_BYTES + VECTOR_BYTES
        return expanded if self.expands else self.image_bytes

    def start(self, name: str) -> Arithmetic:
        return self.arithmetic(Code(f"{self.prefix}_{name}", ""), self.plan.ntt.modulus)

    def forward(self) -> Lowered:
        bound = self.plan.operand_bound
        return self._forward(
            "forward", f"(int32_t *out, const uint16_t *a), a <= {bound}", bound, False
        )

    def prepare(self) -> Lowered:
        bound = self.plan.problem.secret_bound
        return self._forward(
            "prepare", f"(int32_t *out, const int16_t *s), |s| <= {bound}", bound, True
        )

    def _forward(self, name: str, signature: str, bound: int, secret: bool) -> Lowered:
        lanes = self.start(name)
        code, root = lanes.code, self.plan.ntt.root
        out, source = code.pointer_argument("out"), code.pointer_argument("source")
        expands = secret and self.expands
        # Expansion trails the last pass through the same buffer, so the passes work at its top.
        base = self.prepared_bytes - self.image_bytes if expands else 0

        def network(values: Sequence[Bounded], roots: Roots) -> list[Bounded]:
            return cooley_tukey(lanes, values, roots)

        bound = self._first_pass(lanes, out, base, source, bound, secret)
        for depth in range(1, self.passes):
            if expands and depth == self.passes - 1:
                bound = self._expanding_pass(lanes, out, base, bound)
            elif depth < SCALAR_ROOT_PASSES:
                bound = self._middle_pass(lanes, out, base, depth, bound, root, network)
            else:
                bound = self._transposed_pass(lanes, out, bound, True, network)
        code.function.description = (
            f"{code.function.name}{signature}\n"
            f"{self.plan.ntt.layers} layers modulo {lanes.modulus}"
            f"{', each residue expanded' * expands}; |out| <= {bound}."
        )
        return Lowered(code.finish(), bound)

    def _first_pass(
        self, lanes: Arithmetic, out: Pointer, base: int, source: Pointer, bound: int, secret: bool
    ) -> int:
        code, quarter = lanes.code, self.image_bytes // RADIX
        load = vldr(16, 32, signed=secret)
        inputs = Stream(code, source, [run * quarter // 2 for run in range(RADIX)], load)
        # Later passes keep lanes apart, so reversing them here reverses every residue.
        reverses = secret and self.expands
        store = scatter(32, 32) if reverses else VSTRW
        outputs = Stream(code, out, [base + run * quarter for run in range(RADIX)], store)
        if reverses:
            (offsets,) = constant_vectors(code, 32, range(VECTOR_BYTES - WORD, -1, -WORD))
        with code.loop("layers 1 and 2", quarter // VECTOR_BYTES):
            step = VECTOR_BYTES // 2
            values = [Bounded(code(load, inputs.at(run, step=step)), bound) for run in range(RADIX)]
            values = cooley_tukey(lanes, values, self.plan.ntt.root)
            for run, value in enumerate(values):
                if reverses:
                    reach = tuple(range(0, quarter, WORD))
                    code(store, value.register, outputs.pointers[run].indexed(offsets, reach))
                else:
                    code(store, value.register, outputs.at(run, step=VECTOR_BYTES))
            if reverses:
                code.put(VADD["i32"], offsets, offsets, code.constant(VECTOR_BYTES))
        return max(value.bound for value in values)

    def _scalar_roots(self, lanes: Arithmetic, depth: int, root: Callable[[int], int]) -> Pointer:
        groups = range(RADIX**depth, 2 * RADIX**depth)
        factors = (root(node) for group in groups for node in subtree(group, 2))
        return lanes.code.table(f"roots{depth}", (w for f in factors for w in lanes.words(f)))

    def _load_roots(self, code: Code, table: Pointer) -> Roots:
        size = 2 * WORD
        first = table.position
        twiddles = [Twiddle(*code.pair(LDRD, table.at(step=3 * size)))]
        for k in (1, 2):
            twiddles.append(Twiddle(*code.pair(LDRD, table.at(first + k * size - table.position))))
        return lambda node: twiddles[node - 1]

    def _middle_pass(
        self,
        lanes: Arithmetic,
        data: Pointer,
        base: int,
        depth: int,
        bound: int,
        root: Callable[[int], int],
        network: Network,
    ) -> int:
        code, group_bytes = lanes.code, self.image_bytes // RADIX**depth
        quarter = group_bytes // RADIX
        table = self._scalar_roots(lanes, depth, root)
        stream = Stream(code, data, [base + run * quarter for run in range(RADIX)], VLDRW)
        with code.loop(_title(depth), RADIX**depth, pipelined=quarter == VECTOR_BYTES):
            roots = self._load_roots(code, table)
            for offset in reversed(range(0, quarter, VECTOR_BYTES)):
                values = [
                    Bounded(code(VLDRW, stream.at(run, offset)), bound) for run in range(RADIX)
                ]
                values = network(values, roots)
                for run in reversed(range(RADIX)):
                    step = 0 if offset else group_bytes
                    code(VSTRW, values[run].register, stream.at(run, offset, step))
        return max(value.bound for value in values)

    def _expanding_pass(self, lanes: Arithmetic, out: Pointer, base: int, bound: int) -> int:
        code, depth = lanes.code, self.passes - 1
        table = self._scalar_roots(lanes, depth, self.plan.ntt.root)
        code.seek(out, 0)
        runs = [base + run * VECTOR_BYTES for run in range(RADIX)]
        inputs = Stream(code, code.offset_copy(out, base), runs, VLDRW)
        with code.loop(f"{_title(depth)}, and expansion", RADIX**depth):
            roots = self._load_roots(code, table)
            step = RADIX * VECTOR_BYTES
            values = [Bounded(code(VLDRW, inputs.at(r, step=step)), bound) for r in range(RADIX)]
            largest = 0
            for index, residue in enumerate(cooley_tukey(lanes, values, roots)):
                twisted = lanes.multiply(residue, roots(2 + index // 2))
                twisted = lanes.negate(twisted) if index % 2 else twisted
                code(VSTRW, residue.register, out.at(step=EXPANDED_BYTES))
                code(VSTRW, twisted.register, out.at(VECTOR_BYTES - EXPANDED_BYTES))
                largest = max(largest, residue.bound, twisted.bound)
        return largest

    def _transposed_pass(
        self, lanes: Arithmetic, data: Pointer, bound: int, forward: bool, network: Network
    ) -> int:
        code, ntt, depth = lanes.code, self.plan.ntt, SCALAR_ROOT_PASSES
        root = ntt.root if forward else ntt.inverse_root
        words = (
            lanes.words(root(subtree(first + lane, 2)[node]))[which]
            for first in range(RADIX**depth, 2 * RADIX**depth, LANES)
            for node in range(RADIX - 1)
            for which in range(2)
            for lane in range(LANES)
        )
        table = code.table(f"roots{depth}", words)
        plain = Stream(code, data, [run * VECTOR_BYTES for run in range(RADIX)], VLDRW)
        interleaved = code.offset_copy(data, 0)
        step, table_step = RADIX * VECTOR_BYTES, 2 * (RADIX - 1) * VECTOR_BYTES

        def roots(node: int) -> Twiddle:
            low, high = (2 * (node - 1) * VECTOR_BYTES + k * VECTOR_BYTES for k in range(2))
            first = code(VLDRW, table.at(low - table.position, table_step * (node == 1)))
            return Twiddle(first, code(VLDRW, table.at(high - table.position)))

        with code.loop(_title(depth), RADIX**depth // LANES):
            if forward:
                inputs = load_four_way(code, interleaved, 32)
            else:
                inputs = [code(VLDRW, plain.at(run, step=step)) for run in range(RADIX)]
            values = network([Bounded(register, bound) for register in inputs], roots)
            if forward:
                for run, value in enumerate(values):
                    code(VSTRW, value.register, plain.at(run, step=step))
            else:
                store_four_way(code, [value.register for value in values], interleaved, 32)
        return max(value.bound for value in values)

    def inverse(self, bound: int) -> Function:
        """Try each placement of reductions, the fewest first, until one keeps every range."""
        placements = itertools.product((0, RADIX), *[range(3)] * (self.passes - 1), (0, RADIX))
        failure = None
        for placement in sorted(placements, key=sum):
            try:
                return self._inverse(bound, placement)
            except RangeError as error:
                failure = error
        raise RangeError(f"no placement of reductions works; {failure}")

    def _inverse(self, bound: int, reductions: Sequence[int]) -> Function:
        """`reductions` says how many of four vectors to reduce: first, and after each pass."""
        lanes = self.start("inverse")
        code = lanes.code
        out, data = code.pointer_argument("r"), code.pointer_argument("sum")
        code.function.description = (
            f"{code.function.name}(uint16_t *r, int32_t *sum), |sum| <= {bound}\n"
            f"r = 2^32 NTT^-1(sum) modulo 2^{self.plan.problem.bits}, if that is at most "
            f"{self.plan.result_bound} as an integer. It overwrites sum."
        )

        def reduced(values: Sequence[Bounded], count: int) -> list[Bounded]:
            return [*map(lanes.reduce, values[:count]), *values[count:]]

        def network(before: int, after: int) -> Network:
            return lambda values, roots: reduced(
                gentleman_sande(lanes, reduced(values, before), roots), after
            )

        for index, depth in enumerate(range(self.passes - 1, 0, -1)):
            layers = network(0 if index else reductions[0], reductions[index + 1])
            if depth < SCALAR_ROOT_PASSES:
                root = self.plan.ntt.inverse_root
                bound = self._middle_pass(lanes, data, 0, depth, bound, root, layers)
            else:
                bound = self._transposed_pass(lanes, data, bound, False, layers)
        self._last_pass(lanes, out, data, bound, bool(reductions[-1]))
        return code.finish()

    def _last_pass(
        self, lanes: Arithmetic, out: Pointer, data: Pointer, bound: int, reduces: bool
    ) -> None:
        code, ntt, problem = lanes.code, self.plan.ntt, self.plan.problem
        quarter, store = self.image_bytes // RADIX, vstr(16, 32)
        # Undo the factor 2 of each layer, and the 2^-32 of the base product.
        scale = pow(ntt.residues, -1, ntt.modulus) << 32

        def root(node: int) -> int:
            return ntt.inverse_root(node) * (scale if node == 1 else 1)

        inputs = Stream(code, data, [run * quarter for run in range(RADIX)], VLDRW)
        outputs = Stream(code, out, [run * quarter // 2 for run in range(RADIX)], store)
        with code.loop("layers 1 and 2, and scaling", quarter // VECTOR_BYTES):
            loaded = (code(VLDRW, inputs.at(run, step=VECTOR_BYTES)) for run in range(RADIX))
            values = gentleman_sande(lanes, [Bounded(register, bound) for register in loaded], root)
            for run, value in enumerate(values):
                value = lanes.multiply(value, scale) if run < RADIX // 2 else value
                value = lanes.reduce(value) if reduces else value
                # Congruent to the result and less than q from it, it is the result.
                if value.bound + self.plan.result_bound >= ntt.modulus:
                    raise RangeError(f"{code.function.name}: the output may reach {value.bound}")
                code(VBIC_IMMEDIATE["i32"], value.register, 0x10000 - (1 << problem.bits))
                code(store, value.register, outputs.at(run, step=VECTOR_BYTES // 2))


def _title(depth: int) -> str:
    return f"layers {2 * depth + 1} and {2 * depth + 2}"
