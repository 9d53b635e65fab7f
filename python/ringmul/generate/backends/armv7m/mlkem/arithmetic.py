"""Products in the transform domain, and the full reduction."""

from __future__ import annotations

from ringmul.generate.backends.armv7m.mlkem.cores import Core
from ringmul.generate.backends.armv7m.modular import Twiddle
from ringmul.generate.backends.armv7m.scalar_code import WORD, ScalarCode
from ringmul.generate.kernels import mlkem
from ringmul.generate.kernels.bounds import require
from ringmul.generate.kernels.lanes import Words
from ringmul.generate.kernels.mlkem import NTT, N, Q
from ringmul.generate.kernels.scalar_ntt import COEFFICIENT
from ringmul.generate.machine.code import Function, Shifted
from ringmul.isa import thumb


def multiply_add(name: str, kind: type[Core], count: int, b_bound: int) -> Function:
    """The sum joins the product before its one reduction, so it does not grow."""
    after = kind.sum_bound(b_bound)
    code = ScalarCode(name, mlkem.multiplies(count, None, after, mlkem.FIELDS, b_bound))
    pointers = [code.pointer_argument(buffer) for buffer in ("sum", "a", "b")]
    first = code.argument()
    core, lanes = kind(code), kind.lanes(code, Q)
    require("b", b_bound, lanes.reducer.operand_limit)
    roots = (lanes.reducer.constants(NTT.residue_root(k))[0] for k in range(NTT.residues))
    table = code.table("roots", roots)
    code.put(thumb.ADD, table.register, table.register, Shifted(first, "lsl", 1))

    def root(offset: int) -> Twiddle:
        return Words(lambda _: code(thumb.LDR, table.at(offset)))

    step = 8 * WORD
    with code.walk("8 residues", table, step, count * COEFFICIENT // step):
        for offset in range(0, step, WORD):
            core.add_product(lanes, pointers, offset, root(offset))
        for pointer in pointers:
            code.advance(pointer, step)
    return code.finish()


def reduce(name: str, kind: type[Core]) -> Function:
    code, step = ScalarCode(name, mlkem.REDUCES), 8 * WORD
    core, data = kind(code), code.pointer_argument("a")
    with code.walk("16 coefficients", data, step, N * COEFFICIENT // step):
        for offset in range(0, step, WORD):
            core.reduce_pair(data, offset)
    return code.finish()
