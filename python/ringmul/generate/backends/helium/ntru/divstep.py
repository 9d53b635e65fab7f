"""A division step, 128 coefficients to an instruction."""

from ringmul.generate.kernels.ntru.columns import Columns
from ringmul.generate.kernels.ntru.planes import BitForms, Step
from ringmul.generate.machine.code import Function
from ringmul.isa.helium import (
    SET_PREDICATE,
    VAND,
    VDUP,
    VECTOR_BYTES,
    VEOR,
    VLDRW,
    VORR,
    VPSEL,
    VSTRW,
)

FORMS = BitForms(VLDRW, VSTRW, VAND, VORR, VEOR, VPSEL)


def divstep(prefix: str, words: int, p: int) -> Function:
    step = Step(prefix, words, p, FORMS)
    code = step.code
    code(SET_PREDICATE, step.swap)
    factor = [code(VDUP["32"], mask) for mask in step.factor]
    columns = Columns(code, step.planes, {*step.sources, *step.targets}, VLDRW)
    with code.loop("a vector of each plane", step.row_bytes // VECTOR_BYTES):
        step.update(step.load(columns.at), factor, columns.at)
        columns.end_pass()
    return code.finish()
