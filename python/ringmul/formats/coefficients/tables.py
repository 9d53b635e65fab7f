"""Tables whose heading says which columns hold powers, row numbers and values."""

import csv
import itertools
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from ringmul.errors import InputError
from ringmul.formats.coefficients.lists import Polynomials
from ringmul.formats.coefficients.numerals import (
    Context,
    Numerals,
    is_number_like,
    warn,
    without_grouping,
)

_VALUE = re.compile(r"[ck]oef\w*|values?")
_POWER = re.compile(r"(pow(er)?|exp(onent)?|deg(ree)?|term|monomial)s?( of \w| \(?\w\)?)?")
_INDEX = re.compile(r"|#|index|idx|id|no\.?|nr\.?|row|pos(ition)?|unnamed: 0")
_INDEX_LETTERS = ("i", "j", "k", "n")
_NUMBERED = re.compile(r"(|\$?[^\W\d].{0,40}?)(\d{1,9})([\]})$]{0,2})")
_MONOMIAL = re.compile(r"[a-z](?:(?:\^|\*\*)\{?(\d{1,9})\}?)?")
_CONSTANT = ("1", "const", "constant")
MOST_TITLES = 100  # lines that are searched for a heading


class Table(NamedTuple):
    line: int  # of the heading
    names: list[str]
    rows: list[tuple[int, list[str]]]  # each with its line


def _cells(line: str, number: int, separator: str) -> list[str]:
    if separator == " ":
        return [cell.strip("\"'") for cell in line.split()]
    try:
        (cells,) = csv.reader([line], delimiter=separator, skipinitialspace=True)
    except csv.Error:
        raise InputError(f"line {number}: a cell is too long") from None
    return [cell.strip().strip("'") for cell in cells]


def _heading(line: str, number: int) -> tuple[list[str], str]:
    """The names, and what separates them."""
    separator = max(",;\t|", key=line.count)
    separator = separator if separator in line else " "
    return [name.lower() for name in _cells(line, number, separator)], separator


def _below(lines: Sequence[str], number: int, separator: str) -> Iterator[tuple[int, list[str]]]:
    for at in range(number, len(lines)):
        if lines[at] and any(cells := _cells(lines[at], at + 1, separator)):
            yield at + 1, cells


def _counters(names: Sequence[str], n: int) -> list[int]:
    """The columns that number the rows. Among n names, an i may be just the ninth letter."""
    return [
        column
        for column, name in enumerate(names)
        if _INDEX.fullmatch(name) or (name in _INDEX_LETTERS and (len(names) < n or not column))
    ]


def _matching(names: Sequence[str], pattern: re.Pattern[str]) -> list[int]:
    return [column for column, name in enumerate(names) if pattern.fullmatch(name)]


def names_a_role(names: Iterable[str]) -> bool:
    return any(_POWER.fullmatch(name.lower()) or _VALUE.fullmatch(name.lower()) for name in names)


def _numbered_names(names: Sequence[str]) -> tuple[dict[int, int], str]:
    """For a heading like c0, c1 or x^2, x, 1: each such column's number, and their prefix."""
    matches = {at: found for at, name in enumerate(names) if (found := _NUMBERED.fullmatch(name))}
    shapes = Counter((found[1], found[3]) for found in matches.values() if found[1] != "unnamed: ")
    shape = max(shapes, key=lambda one: (shapes[one], one), default=None)
    if shape is None:
        return {}, ""
    numbers = {at: int(found[2]) for at, found in matches.items() if (found[1], found[3]) == shape}
    if prefix := shape[0]:
        special = dict.fromkeys(_CONSTANT, 0)
        special |= {prefix.rstrip("^*{"): 1} if prefix.endswith(("^", "*", "^{")) else {}
        numbers |= {at: special[name] for at, name in enumerate(names) if name in special}
    return (numbers, prefix) if len(set(numbers.values())) > 1 else ({}, "")


def _has_corner(names: list[str], row: list[str], separator: str) -> bool:
    """What pandas and R print leaves the row numbers without a name."""
    is_label = bool(row) and (row[0].isdecimal() or row[0][:1].isalpha())
    return separator == " " and len(row) == len(names) + 1 > 2 and is_label


def _is_heading(names: list[str], row: list[str], separator: str, n: int) -> bool:
    """Whether the names mean something, and stand over the cells of the first row."""
    numbered, prefix = _numbered_names(names)
    has_corner = _has_corner(names, row, separator)
    if len(numbered) == len(names) == n:
        return has_corner  # without one, `order_in` serves for values in any layout
    names = ["", *names] if has_corner else names
    is_formula = any("=" in name or name in ("+", "-") for name in names)
    is_list = any(re.search(r"^[\[({]|[,;]$", cell) for cell in row[:2])
    if len(names) < 2 or is_formula or is_list or not any(map(is_number_like, row)):
        return False
    counters = [at for at in _counters(names, n) if any(row[at : at + 1])]
    numbering = counters + _matching(names, _POWER)
    if not prefix and any(map(is_number_like, set(names) - {"#"})):  # pandas numbers its columns
        labels = [name for name in names[1:] if name]
        is_numbered = labels == ["0"] or len(numbered) == len(labels) > 1
        return is_numbered and 0 in numbering and len(row) == len(names) and not has_corner
    if separator != " " and len(_matching(names, _VALUE)) == 1 and sum(map(bool, names)) > 1:
        return len(row) > 1
    is_padded_title = sum(map(bool, names)) < sum(map(bool, row)) - 1
    return len(row) == len(names) and not is_padded_title and bool(numbering or prefix)


def find(lines: Sequence[str], above: str, titles: int, n: int) -> Table | None:
    """The heading is a title, the first line of numbers, or the comment `above` that line."""
    first = first_row(lines, titles)
    filled = (at for at in range(min(first + 1, len(lines))) if lines[at].strip())
    candidates = [(at, lines[at]) for at in itertools.islice(filled, MOST_TITLES)]
    for at, line in (*candidates, (first - 1, above)):
        names, separator = _heading(line, at + 1)
        _, row = next(_below(lines, at + 1, separator), (0, []))
        if any(names) and _is_heading(names, row, separator, n):
            rows = list(_below(lines, at + 1, separator))
            is_numbered = len({cells[0] for _, cells in rows}) == len(rows)
            corner = [""] if is_numbered and _has_corner(names, row, separator) else []
            return Table(at + 1, corner + names, rows)
    return None


def first_row(lines: Sequence[str], titles: int) -> int:
    """The index of the first line of values."""
    return next((at for at in range(titles, len(lines)) if lines[at].strip(" \t,;")), len(lines))


def names_columns(title: str, row: str) -> bool:
    """Whether a title has a name for each cell of the row, whatever the names mean."""
    names, separator = _heading(title, 0)
    is_prose = "=" in title or ":" in title or (separator == " " and len(names) > 3)
    return all(names) and not is_prose and len(names) == len(_cells(row, 0, separator)) > 1


def refuse_lone_numbering(title: str, line: int, values: Polynomials) -> None:
    """A table that has lost its values still has n numbers."""
    name = title.strip(' \t,;"').lower()
    is_numbering = bool(name) and (_POWER.fullmatch(name) or _counters([name], len(values)))
    if is_numbering and any(sorted(values) == [*range(at, at + len(values))] for at in (0, 1)):
        raise InputError(f"line {line}: the only column is {name!r}, which holds no coefficients")


def _order(numbers: Sequence[int], n: int, what: str, are_powers: bool) -> list[int]:
    """The position of each coefficient. Other numbers than powers may also start at 1."""
    if sorted(numbers) == list(range(1, n + 1)) and are_powers:
        raise InputError(f"{what} has the powers 1 to {n}; the ring has 0 to {n - 1}")
    if sorted(numbers) not in (list(range(n)), list(range(1, n + 1))):
        raise InputError(f"{what} must hold each of 0 to {n - 1} once")
    return sorted(range(n), key=numbers.__getitem__)


def _names_powers(prefix: str) -> bool:
    return bool("^" in prefix or "*" in prefix or _POWER.match(prefix))


def order_in(title: str, line: int, n: int) -> list[int] | None:
    """The position of each coefficient, if a title numbers all n, as `x^2, x, 1` does."""
    names, _ = _heading(title, line)
    numbered, prefix = _numbered_names(names)
    if len(numbered) != n or not prefix or sum(map(bool, names)) > n + 1:
        return None
    return _order(
        [numbered[at] for at in sorted(numbered)], n, f"line {line}", _names_powers(prefix)
    )


def _power(cell: str, line: int, numerals: Numerals, has_monomials: bool) -> int:
    if monomial := _MONOMIAL.fullmatch(cell.lower()):
        return int(monomial[1] or 1)
    return 0 if has_monomials and cell.lower() in _CONSTANT else numerals.read(cell, line)


def _column(table: Table, column: int) -> list[tuple[str, int]]:
    """Each cell with its line."""
    return [(without_grouping("".join(row[column : column + 1])), line) for line, row in table.rows]


def _across(table: Table, columns: Sequence[int], numerals: Numerals) -> Polynomials:
    """Each row is a polynomial."""
    cells = zip(*(_column(table, column) for column in columns), strict=True)
    rows = [[numerals.read(*cell) for cell in row] for row in cells]
    return rows if len(rows) > 1 else rows[0]


def _down(table: Table, column: int, numbering: int | None, numerals: Numerals) -> list[int]:
    """A column is the polynomial, in the order that another may give."""
    values, n = [numerals.read(*cell) for cell in _column(table, column)], numerals.context.n
    if len(values) != n:
        raise InputError(f"it has {len(values)} coefficients; the ring needs {n}")
    if numbering is None:
        if values in (list(range(n)), list(range(1, n + 1))):
            warn(f"the column {table.names[column][:20]!r} counts the rows, but is read as values")
        return values
    name, cells = table.names[numbering], _column(table, numbering)
    has_monomials = any(_MONOMIAL.fullmatch(cell.lower()) for cell, _ in cells)
    numbers = [_power(*cell, Numerals(numerals.context), has_monomials) for cell in cells]
    are_powers = has_monomials or bool(_POWER.fullmatch(name))
    return [values[at] for at in _order(numbers, n, f"the column {name[:20]!r}", are_powers)]


def _polynomials(table: Table, numerals: Numerals) -> Polynomials:
    names, n, heading = table.names, numerals.context.n, f"line {table.line}"
    used = {at for _, cells in table.rows for at, cell in enumerate(cells) if cell}
    powers, named = _matching(names, _POWER), _matching(names, _VALUE)
    counters = sorted(used.intersection(_counters(names, n)), key=lambda at: (not names[at], at))
    others = sorted(used.difference(powers, counters))
    if len(named) == 1 or len(others) == 1:
        column = named[0] if len(named) == 1 else others[0]
        return _down(table, column, next(iter(powers + counters), None), numerals)
    numbered, prefix = _numbered_names(names)
    if numbered and not (powers and prefix):
        if len(numbered) != n:
            raise InputError(f"{heading} names {len(numbered)} coefficients; the ring needs {n}")
        are_powers = bool(powers) or _names_powers(prefix)
        columns, order = list(numbered), _order(list(numbered.values()), n, heading, are_powers)
        return _across(table, [columns[at] for at in order], numerals)
    if len(others) == n and not powers:
        return _across(table, others, numerals)
    raise InputError(
        f"{heading}: the table has {len(others)} columns of values; it needs {n} and no column of "
        "powers, or one, or one that is headed 'coefficient'"
    )


def read(table: Table, context: Context) -> Polynomials:
    for line, cells in table.rows:
        if any(cells[len(table.names) :]):
            raise InputError(f"line {line} has more cells than the heading")
    found = _polynomials(table, numerals := Numerals(context))
    numerals.settle()
    return found
