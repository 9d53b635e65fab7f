"""Kernel signatures, and what follows from them."""

import pytest

from ringmul.generate.machine.builder import Code
from ringmul.generate.signature import (
    BYTE,
    INT16,
    UINT16,
    Scalar,
    Signature,
    SignatureError,
    reads,
    updates,
    writes,
)


def test_a_signature_gives_a_prototype_and_a_line_for_each_buffer():
    signature = Signature(
        "Adds.", updates("a", INT16, 64, 5, range(9)), reads("in", BYTE, "length"), Scalar("length")
    )
    assert signature.prototype("add") == "void add(int16_t *a, const uint8_t *in, size_t length)"
    assert signature.text.splitlines() == [
        "Adds.",
        "a: 64 x int16_t, aligned 16, reads [-5, 5], writes [0, 8]",
        "in: length x uint8_t, reads any",
    ]


@pytest.mark.parametrize(
    ("element", "holds", "refused"),
    [(INT16, 32767, 32768), (INT16, range(-32768, 0), range(8380417)), (UINT16, range(65536), 1)],
)
@pytest.mark.parametrize("access", [reads, writes])
def test_values_that_their_type_cannot_hold_are_refused(access, element, holds, refused):
    access("a", element, 256, holds)
    with pytest.raises(SignatureError, match=f"which {element} cannot hold"):
        access("a", element, 256, refused)


@pytest.mark.parametrize(
    "broken",
    [
        updates("a", INT16, 256, 9, 100),
        updates("a", INT16, 256, 10, 101),
        updates("a", INT16, 264, 10, 100),
        updates("a", INT16, 256, 10, 100).aligned(32),
        updates("a", UINT16, 256, range(11), range(9)),
    ],
    ids=str,
)
def test_a_kernel_must_meet_its_contract(broken):
    contract = Signature("", updates("a", INT16, 256, 10, 100))
    Signature("", updates("a", INT16, 256, 11, 99).aligned(4)).require_meets(contract, "kernel")
    with pytest.raises(SignatureError):
        Signature("", broken).require_meets(contract, "kernel")


def test_a_function_takes_the_arguments_of_its_signature():
    with pytest.raises(ValueError, match="arguments of its signature"):
        Code("none", Signature("", Scalar("length"))).finish()
