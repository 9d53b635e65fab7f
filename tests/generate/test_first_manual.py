"""What the manual of the first release shows of the generator keeps working."""

from ringmul.generate.catalogue import TARGETS
from ringmul.generate.machine.aarch64_builder import AArch64Code
from ringmul.generate.machine.code import Lane
from ringmul.generate.machine.emit import assembly_file
from ringmul.generate.machine.finish import Schedules, finish
from ringmul.isa.neon import ADD, LD4, LDP, MLS, MOV, MUL, SMULL, SQRDMULH, STP, TBL2


def test_its_lowering_still_gives_assembly():
    code = AArch64Code("scale", "scale(int16_t a[256])")
    a = code.pointer_argument("a")
    factors = code.vector_literal([17, round(17 * 2**15 / 3329), 3329])
    with code.loop("sixteen coefficients", 16):
        products = []
        for value in code.many(LDP, a.at()):
            quotient = code(SQRDMULH["8h"], value, Lane(factors, 1))
            product = code(MUL["8h"], value, Lane(factors, 0))
            products.append(code(MLS["8h"], product, quotient, Lane(factors, 2)))
        code(STP, *products, a.at(step=32))
    target = TARGETS["cortex-a72"]
    text = assembly_file("An example.", [finish(code.finish(), target, Schedules())], target)
    assert "/* scale(int16_t a[256]) */" in text
    assert "sqrdmulh" in text


def test_the_forms_that_it_names_exist():
    forms = ADD["8h"], SMULL["4h"], LD4["8h"], TBL2, MOV
    assert [form.mnemonic for form in forms] == ["add", "smull", "ld4", "tbl", "mov"]
