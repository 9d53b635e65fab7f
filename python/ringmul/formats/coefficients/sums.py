"""Polynomials as sums of terms, such as `3*x^15 + 2*x + 1`: one to a line, or a list of them."""

import itertools
import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ringmul.algebra.notation import Term, UnreadableTerm, as_formula, terms
from ringmul.errors import InputError
from ringmul.formats.coefficients import wrapping
from ringmul.formats.coefficients.lists import Polynomials, is_title

MOST_COEFFICIENTS = 1 << 23  # as many as the largest file of numbers has
FULL_LINE = 60  # characters; a terminal may have cut a line that is longer

# What no list of numbers has: a power, a product, an x, or a letter before a sign.
_MARK = re.compile(
    r"[a-z] ?(?:\^|\*\*)|\d ?[*+] ?[a-z]|(?<![a-z_])x(?:bar)?\b"
    r"|(?<![\w.])[a-z](?: [-+] |[-+])\d|\d - [a-z]\b",
    re.IGNORECASE,
)


class Sum(NamedTuple):
    line: int
    formula: str


def are_sums(lines: Sequence[str]) -> bool:
    """The end decides, since a title above numbers may well name the ring."""
    filled = (line.strip() for line in reversed(lines) if line.strip(" \t[]();"))
    last, before = (*itertools.islice(filled, 2), "", "")[:2]
    if re.search(r"[;|\t]\s?\S|,\S", last) and "[" not in last:  # a table with a column of terms
        return False
    is_continued = before.endswith(("+", "-", ",")) or last.startswith(("+ ", "- "))
    return bool(_MARK.search(last) or (is_continued and _MARK.search(before) and "," not in last))


def _statements(lines: Sequence[str]) -> Iterator[Sum]:
    """A line goes on if it ends in a sign, or if the next starts with one that stands apart."""
    start, pieces = 0, list[str]()
    for number, line in enumerate(lines, 1):
        labelled = wrapping.after_label(line)
        line = (labelled if labelled and _MARK.search(labelled) else line).strip()
        if not line or (not start and is_title(line) and len(line) > 1 and not _MARK.search(line)):
            continue
        if pieces and not pieces[-1].endswith(("+", "-", "*")) and not line.startswith(("+", "- ")):
            yield Sum(start, " ".join(pieces))
            pieces = []
        start = start if pieces else number
        pieces.append(line)
    if pieces:
        yield Sum(start, " ".join(pieces))


def _sums(lines: Sequence[str]) -> list[Sum]:
    statements = list(_statements(lines))
    text = "".join(one.formula for one in statements)
    if text.count("[") != text.count("]"):
        raise InputError("a bracket is not closed; is the file cut short?")
    sums, is_listed = [], "[" in text
    for line, statement in statements:
        for item in statement.split(",") if is_listed else [statement.removesuffix(",")]:
            formula = as_formula(item).strip(' []";$')
            if formula[:1] + formula[-1:] == "()":
                formula = formula[1:-1]
            sums += [Sum(line, formula)] if formula else []
    lettered = [one.line for one in sums if re.search("[a-z]", one.formula)]
    if not lettered or (not is_listed and 2 * len(lettered) <= len(sums)):
        line = lettered[0] if lettered else len(lines)
        raise InputError(f"line {line}: a sum of terms stands among lines of plain numbers")
    return sums


def _terms(one: Sum, n: int) -> list[Term]:
    try:
        found = list(itertools.islice(terms(one.formula), n + 1))
    except UnreadableTerm as place:
        raise InputError(f"line {one.line}: cannot read a term at {place}") from None
    seen = set()
    for term in found:
        if term.exponent >= n:
            power = f"{term.exponent!s:.20}"
            raise InputError(f"line {one.line} has the power {power}; the ring has 0 to {n - 1}")
        if term.exponent in seen:
            raise InputError(f"line {one.line} has two terms of the power {term.exponent}")
        seen.add(term.exponent)
    return found


def _may_go_on(first: Sum, first_terms: list[Term], second: Sum, second_terms: list[Term]) -> bool:
    """Whether the second could be the rest of the first, as its powers carry on up or down."""
    if not second.formula.startswith("-") and len(first.formula) < FULL_LINE:
        return False
    before = [term.exponent for term in first_terms if term.variable]
    after = [term.exponent for term in second_terms]
    if not before:
        return False
    is_cut = len(first.formula) >= FULL_LINE or first_terms[-1].variable
    return bool(is_cut) and (max(after) < min(before) or min(after) > max(before))


def read(lines: Sequence[str], n: int) -> Polynomials:
    sums = _sums(lines)
    if len(sums) * n > MOST_COEFFICIENTS:
        raise InputError(f"its sums have more than the limit of {MOST_COEFFICIENTS:,} coefficients")
    parsed = [(one, _terms(one, n)) for one in sums]
    variables: set[str] = set()
    rows = []
    for one, found in parsed:
        variables.update(term.variable for term in found if term.variable)
        if len(variables) > 1:
            names = " and ".join(repr(name[:20]) for name in sorted(variables)[:2])
            raise InputError(f"line {one.line}: there is more than one variable: {names}")
        rows.append([0] * n)
        for term in found:
            rows[-1][term.exponent] = term.coefficient
    if not any("[" in line for line in lines):
        for first, second in itertools.pairwise(parsed):
            if _may_go_on(*first, *second):
                raise InputError(
                    f"line {second[0].line} may be the rest of the sum above it; end that line "
                    "with its sign, or list the polynomials as [a, b]"
                )
    return rows if len(rows) > 1 else rows[0]
