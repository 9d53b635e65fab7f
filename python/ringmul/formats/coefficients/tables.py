"""Finds a table's heading, and reads the polynomials below it."""

import itertools
import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ringmul.errors import InputError
from ringmul.formats.coefficients.headings import (
    CONSTANT,
    MONOMIAL,
    POWER,
    VALUE,
    counting_columns,
    matching_columns,
    names_powers,
    numbered_names,
    positions,
    split_cells,
    split_heading,
)
from ringmul.formats.coefficients.lists import Polynomials
from ringmul.formats.coefficients.numerals import (
    Context,
    Numerals,
    is_number_like,
    warn,
    without_grouping,
)

MOST_TITLES = 100  # lines that are searched for a heading


class Table(NamedTuple):
    line: int  # of the heading
    names: list[str]
    rows: list[tuple[int, list[str]]]  # each with its line


def _below(lines: Sequence[str], number: int, separator: str) -> Iterator[tuple[int, list[str]]]:
    for at in range(number, len(lines)):
        if lines[at] and any(cells := split_cells(lines[at], at + 1, separator)):
            yield at + 1, cells


def _has_corner(names: list[str], row: list[str], separator: str) -> bool:
    """What pandas and R print leaves the row numbers without a name."""
    is_label = bool(row) and (row[0].isdecimal() or row[0][:1].isalpha())
    return separator == " " and len(row) == len(names) + 1 > 2 and is_label


def _is_heading(names: list[str], row: list[str], separator: str, n: int) -> bool:
    """Whether the names mean something, and stand over the cells of the first row."""
    numbered, prefix = numbered_names(names)
    has_corner = _has_corner(names, row, separator)
    if len(numbered) == len(names) == n:
        return has_corner  # without one, `headings.order_in` serves for values in any layout
    names = ["", *names] if has_corner else names
    is_formula = any("=" in name or name in ("+", "-") for name in names)
    is_list = any(re.search(r"^[\[({]|[,;]$", cell) for cell in row[:2])
    if len(names) < 2 or is_formula or is_list or not any(map(is_number_like, row)):
        return False
    counters = [at for at in counting_columns(names, n) if any(row[at : at + 1])]
    numbering = counters + matching_columns(names, POWER)
    if not prefix and any(map(is_number_like, set(names) - {"#"})):  # pandas numbers its columns
        labels = [name for name in names[1:] if name]
        is_numbered = labels == ["0"] or len(numbered) == len(labels) > 1
        return is_numbered and 0 in numbering and len(row) == len(names) and not has_corner
    if separator != " " and len(matching_columns(names, VALUE)) == 1 and sum(map(bool, names)) > 1:
        return len(row) > 1
    is_padded_title = sum(map(bool, names)) < sum(map(bool, row)) - 1
    return len(row) == len(names) and not is_padded_title and bool(numbering or prefix)


def find(lines: Sequence[str], above: str, titles: int, n: int) -> Table | None:
    """The heading is a title, the first line of numbers, or the comment `above` that line."""
    first = first_row(lines, titles)
    filled = (at for at in range(min(first + 1, len(lines))) if lines[at].strip())
    candidates = [(at, lines[at]) for at in itertools.islice(filled, MOST_TITLES)]
    for at, line in (*candidates, (first - 1, above)):
        names, separator = split_heading(line, at + 1)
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


def _power(cell: str, line: int, numerals: Numerals, has_monomials: bool) -> int:
    if monomial := MONOMIAL.fullmatch(cell.lower()):
        return int(monomial[1] or 1)
    return 0 if has_monomials and cell.lower() in CONSTANT else numerals.read(cell, line)


def _cell(row: list[str], column: int) -> str:
    return without_grouping(row[column]) if column < len(row) else ""


def _column(table: Table, column: int) -> list[tuple[str, int]]:
    """Each cell with its line."""
    return [(_cell(row, column), line) for line, row in table.rows]


def _across(table: Table, columns: Sequence[int], numerals: Numerals) -> Polynomials:
    """Each row is a polynomial."""
    rows = [[numerals.read(_cell(row, at), line) for at in columns] for line, row in table.rows]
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
    has_monomials = any(MONOMIAL.fullmatch(cell.lower()) for cell, _ in cells)
    numbers = [_power(*cell, Numerals(numerals.context), has_monomials) for cell in cells]
    are_powers = has_monomials or bool(POWER.fullmatch(name))
    return [values[at] for at in positions(numbers, n, f"the column {name[:20]!r}", are_powers)]


def _unnamed_numbering(table: Table, columns: Sequence[int], n: int) -> int | None:
    """A column of any other name may hold the powers too. Its order must not pass unseen."""
    shortest = min(len(row) for _, row in table.rows)
    for column in (column for column in columns if column < shortest):
        cells = [re.sub(r"^[a-zA-Z](\^|\*\*)|\.0$", "", cell) for cell, _ in _column(table, column)]
        numbers = [int(cell) for cell in cells if cell.isdecimal() and len(cell) < 10]
        name = f"the column {table.names[column][:20]!r}"
        if len(cells) != n or len(numbers) < n - 1 or numbers == list(range(n)):
            continue
        if numbers in ([*range(1, n + 1)], [*range(n, 0, -1)], [*range(n - 1, -1, -1)]):
            warn(f"{name} is read as the rows' order, with {min(numbers)} for the constant term")
            return column
        if len(set(numbers)) == len(numbers) and max(numbers) <= n:
            raise InputError(f"{name} may hold the powers; if so, head it 'power', else remove it")
    return None


def _polynomials(table: Table, numerals: Numerals) -> Polynomials:
    names, n, heading = table.names, numerals.context.n, f"line {table.line}"
    used = {at for _, cells in table.rows for at, cell in enumerate(cells) if cell}
    powers, named = matching_columns(names, POWER), matching_columns(names, VALUE)
    counters = sorted(
        used.intersection(counting_columns(names, n)), key=lambda at: (not names[at], at)
    )
    others = sorted(used.difference(powers, counters))
    if len(named) == 1 or len(others) == 1:
        column = named[0] if len(named) == 1 else others[0]
        unknown = [] if powers else [at for at in others if at != column]
        unnamed = _unnamed_numbering(table, unknown, n)
        numbering = next((at for at in (*powers, unnamed, *counters) if at is not None), None)
        return _down(table, column, numbering, numerals)
    numbered, prefix = numbered_names(names)
    if numbered and not (powers and prefix):
        if len(numbered) != n:
            raise InputError(f"{heading} names {len(numbered)} coefficients; the ring needs {n}")
        are_powers = bool(powers) or names_powers(prefix)
        columns, order = list(numbered), positions(list(numbered.values()), n, heading, are_powers)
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
