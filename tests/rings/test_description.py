"""Reading a ring's description."""

import pytest

from ringmul.algebra.exact import negacyclic_product
from ringmul.algebra.ring import QuotientRing, RingError
from support.commands import refusal


@pytest.mark.parametrize(
    "text",
    [
        "x^761-x-1",
        "X**761 - X - 1",
        "x⁷⁶¹ \u2212 x \u2212 1",
        "-1 - x + x^761",
        "x^761 + 4590x + 4590",
        "x^761 + 4591x^2 - 4592*x + 4590",
        "\ufeff (1*x^{761} + -1·x^1 - x^0)\r\n",
        "t^(761)\u00a0\u2013 t*2 + t - 1 + 0t^900",
    ],
)
def test_spellings_agree(text):
    ring = QuotientRing.parse(text, 4591)
    assert ring == QuotientRing(761, 4591, ((1, -1), (0, -1)))
    assert ring.polynomial == "x^761-x-1"


@pytest.mark.parametrize("q", ["8380417", " 8,380,417", "0x7FE001", "2^23 - 2**13 + 1", "2²³-8191"])
def test_spellings_of_q_agree(q):
    assert QuotientRing.parse("x^256+1", q).q == 8380417


@pytest.mark.parametrize(
    ("text", "q", "cause"),
    [
        ("2x^256+1", 17, "not monic"),
        ("1-x^256", 17, "not monic"),
        ("x+1", 17, "degree 1;"),
        ("x^2049+1", 17, "degree 2049"),
        ("x^" + "9" * 150, 17, "degree of more than 20 digits"),
        ("7", 17, "degree 0"),
        ("x-x", 17, "degree 0"),
        ("x^64+x^4+x^3+x^2+x+1", 17, "6 terms"),
        ("x^64+256", 3329, "coefficient 256"),
        ("x^64+y", 17, "more than one variable"),
        ("x^6 4+1", 17, "cannot read"),
        ("x^64+", 17, "cannot read"),
        ("x^64+1.5", 17, "cannot read"),
        ("x^-64+1", 17, "cannot read"),
        ("x^64+1 */\n#error", 17, "cannot read"),
        (" ", 17, "empty"),
        pytest.param("x+" * 10**6, 17, "characters", id="huge"),
        (None, 17, "must be text"),
        ("x^64+1", 1, "from 2 to 2\\^31"),
        ("x^64+1", 2**31 + 1, "from 2 to 2\\^31"),
        ("x^64+1", "9^999999999", "from 2 to 2\\^31"),
        ("x^64+1", 17.0, "integer"),
        ("x^64+1", "many", "cannot read q"),
    ],
)
def test_errors_name_the_cause_in_one_line(text, q, cause):
    with pytest.raises(RingError, match=cause) as error:
        QuotientRing.parse(text, q)
    assert "\n" not in str(error.value)


def test_coefficients_within_the_limit_stay_as_written():
    assert QuotientRing.parse("x^16+16x+255", 17).tail == ((1, 16), (0, 255))


def test_the_generator_starts_at_degree_16():
    assert "from degree 16" in refusal("plan --ring x^15+1 --q 17 --cpu portable")


def test_the_exact_product():
    a, b = [2**31 - 1 - k for k in range(16)], [-(k**3) for k in range(16)]
    assert QuotientRing.parse("x^16+1", 2**31).product(a, b) == negacyclic_product(a, b, 2**31)
    top = [0] * 15 + [1]
    assert QuotientRing.parse("x^16-x-1", 7).product(top, top) == [0] * 14 + [1, 1]
