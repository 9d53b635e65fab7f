"""How people write numbers and polynomials down."""

import re
import unicodedata
from collections.abc import Iterator
from typing import NamedTuple

_RAISED, _LOWERED = re.compile("[⁰¹²³⁴-⁹]+"), re.compile("[₀-₉]+")
_SIGNS = {
    **dict.fromkeys([0x2212, *range(0x2010, 0x2016)], "-"),  # the minus sign, and dashes
    **dict.fromkeys([0xB7, 0xD7, 0x2217, 0x22C5], "*"),
    **dict.fromkeys([0x1A, 0x200B, 0xFEFF], ""),  # no width, so pasted unseen
    **dict.fromkeys([0x201C, 0x201D], '"'),
    **dict.fromkeys([0x2018, 0x2019], "'"),
}
_DIGITS = r"\d{1,200}"
_TERM = re.compile(
    rf"""\s? (?P<sign> [+-] \s? -? )? \s?
    (?: (?P<factor> {_DIGITS} ) (?: \.0* )? \s? (?: \* \s? (?=[a-z]) )? )?
    (?: (?P<variable> [a-z]+ ) \s?
        (?: \^ \s? (?P<exponent> {_DIGITS} | [({{] \s? {_DIGITS} \s? [)}}] ) \s? )?
        (?: \* \s? (?P<after> {_DIGITS} ) \s? )?
    )?""",
    re.VERBOSE | re.ASCII,
)


class Term(NamedTuple):
    exponent: int
    coefficient: int
    variable: str | None


class UnreadableTerm(ValueError):
    """Its message is the place, quoted."""


def as_typed(text: str) -> str:
    """Typeset signs and digits as a keyboard has them, with ^ for a raised power."""
    if not text.isascii():
        text = _LOWERED.sub(r"_\g<0>", _RAISED.sub(r"^\g<0>", text))
        text = unicodedata.normalize("NFKC", text)
    return text.translate(_SIGNS)


def as_formula(text: str) -> str:
    """In lower case, with single spaces, and with ^ for every way to write a power."""
    return " ".join(as_typed(text).lower().replace("**", "^").split())


def terms(formula: str) -> Iterator[Term]:
    """Those of a sum such as "3*x^2 - x + 1", as they stand."""
    at = 0
    while at < len(formula):
        term = _TERM.match(formula, at)
        if not term or not (term["factor"] or term["variable"]) or (at and not term["sign"]):
            raise UnreadableTerm(repr(formula[at : at + 20]))
        exponent = int((term["exponent"] or "1").strip("(){} ")) if term["variable"] else 0
        sign = (-1) ** (term["sign"] or "").count("-")
        coefficient = sign * int(term["factor"] or 1) * int(term["after"] or 1)
        yield Term(exponent, coefficient, term["variable"])
        at = term.end()
