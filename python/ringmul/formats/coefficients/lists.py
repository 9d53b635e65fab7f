"""Numbers in lines or brackets, with no heading to say what they are."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from ringmul.errors import InputError
from ringmul.formats.coefficients import wrapping
from ringmul.formats.coefficients.numerals import (
    Context,
    Numerals,
    is_number_like,
    warn,
    without_grouping,
)

Polynomials = list[int] | list[list[int]]
LONGEST_WRAPPED_LINE = 64  # values

_WORD = re.compile(r"[^\s,;|\"'\[\](){}]+")
_TOKEN = re.compile(rf"[\[\](){{}};]|{_WORD.pattern}")
_ACCOUNTING = re.compile(r"\(([0-9.]{1,30}|[0-9]{1,3}(,[0-9]{3}){1,3})\)")


class Row(NamedTuple):
    line: int
    values: list[int]
    is_whole: bool  # brackets end it, so it is no line of a longer polynomial


def without_labels(lines: Sequence[str]) -> list[str]:
    """Where several lines are like `a = 1, 2, 3`, each is a polynomial of its own."""
    rests = [wrapping.after_label(line) for line in lines]
    rests = [rest if rest and wrapping.starts_with_values(rest) else None for rest in rests]
    form = "[{}]" if len(rests) - rests.count(None) > 1 else "{}"
    return [form.format(rest) if rest else line for line, rest in zip(lines, rests, strict=True)]


def is_title(line: str) -> bool:
    """A title is mostly words. In a tie, the first decides."""
    words = [not is_number_like(token) for token in _WORD.findall(line)]
    return bool(words) and 2 * sum(words) + words[0] > len(words)


def title_lines(lines: Sequence[str]) -> int:
    """Return the number of the last line of those that stand above the values."""
    last = 0
    for number, line in enumerate(lines, 1):
        if is_title(line):
            last = number
        elif _WORD.search(line):
            break
    return last


def _refuse_rows_among(titles: Sequence[str], n: int) -> None:
    """A title as wide as the rows below it must be a list of different names."""
    for number, title in enumerate(titles, 1):
        if len(names := _WORD.findall(title)) != n:
            continue
        is_hex = all(re.fullmatch("[0-9a-fA-F]{2,}", name) for name in names)
        if is_hex or len(set(names)) < n or any(map(is_number_like, names)):
            word = next(name for name in names if not is_number_like(name))
            raise InputError(
                f"line {number} is as long as a row, but {word[:20]!r} is not an integer; "
                "if the line is a title, start it with #"
            )


def _rows(lines: Sequence[str], numerals: Numerals) -> list[Row]:
    """A row is a line, or what stands in brackets, where `;` may part the rows of a matrix."""
    rows: list[Row] = []
    parts: list[list[int]] = [[]]
    depth = 0

    def end_row(line: int) -> None:
        filled = [part for part in parts if part]
        if len(filled) > 1 and (len(filled[0]) == 1 or len(set(map(len, filled))) > 1):
            filled = [[value for part in filled for value in part]]
        rows.extend(Row(line, part, depth > 0) for part in filled)
        parts[:] = [[]]

    for number, line in enumerate(lines, 1):
        if lone := _ACCOUNTING.search(line):
            raise InputError(f"line {number}: {lone[0]!r} is ambiguous; if it is negative, write -")
        for token in _TOKEN.findall(line):
            if token not in "[](){};":
                parts[-1].append(numerals.read(token, number))
            elif token != ";":
                end_row(number)
                if (depth := depth + (1 if token in "[({" else -1)) < 0:
                    raise InputError(f"line {number}: a bracket closes that was not opened")
            elif depth:
                parts.append([])
        if not depth:
            end_row(number)
    if depth:
        raise InputError("a bracket is not closed; is the file cut short?")
    return rows


def _counts(numbers: Sequence[int]) -> bool:
    """From 0 or from 1, up or down."""
    run = list(range(min(numbers), min(numbers) + len(numbers)))
    return len(run) > 1 and run[0] in (0, 1) and list(numbers) in (run, run[::-1])


def _batch(rows: Sequence[Row], n: int) -> list[list[int]]:
    if not rows[0].is_whole:
        if _counts(rows[0].values) and 0 in rows[0].values:
            warn(
                f"line {rows[0].line} counts the powers 0 to {n - 1}, but is read as a polynomial; "
                "if it is a heading, write x^ before each"
            )
        elif (len(rows) > 2 or n == 2) and _counts([row.values[0] for row in rows]):
            warn("the first column counts the rows, but is read as their constant terms")
    return [row.values for row in rows]


def _numbered(rows: Sequence[Row], n: int) -> list[int]:
    """Pairs of a number and a value, as pandas and R save a column."""
    if len(rows) != n:
        raise InputError(f"it has {len(rows)} numbered coefficients; the ring needs {n}")
    pairs = sorted(row.values for row in rows)
    if pairs[0][0] == 1:
        warn("the rows are numbered from 1, and number 1 is read as the constant term")
    return [value for _, value in pairs]


def _wrapped(rows: Sequence[Row], lines: Sequence[str]) -> list[int]:
    """One polynomial on several lines, unless they look like the rows of a smaller ring."""
    width, filled = len(rows[0].values), [line.rstrip() for line in lines if line.strip()]
    is_block = all(len(row.values) == width for row in rows) and not filled[0].endswith(",")
    if is_block and width > LONGEST_WRAPPED_LINE:
        raise _wrong_count(rows, width * len(rows))
    if is_block:
        warn(
            f"its {len(rows)} lines of {width} values are read as one polynomial, not as a batch; "
            "brackets around them leave no doubt"
        )
    return [value for row in rows for value in row.values]


def _wrong_count(rows: Sequence[Row], n: int, titles: int = 0) -> InputError:
    widths = [len(row.values) for row in rows]
    total, needs = sum(widths), f"the ring needs {n}"
    aside = f" after line {titles}, which is taken as a title" if titles else ""
    if 1 < len(rows) < total or total == n:
        odd = next(row for row in rows if len(row.values) != n)
        is_indexed = set(widths) == {n + 1} and _counts([row.values[0] for row in rows])
        advice = ". A column of row numbers needs a heading" if is_indexed else ""
        return InputError(
            f"it has {total} coefficients in {len(rows)} rows{aside}; {needs} in one polynomial "
            f"or in every row, and line {odd.line} has {len(odd.values)}{advice}"
        )
    if len(rows) == n + 1 and rows[0].values == [0]:
        needs += ". If the first 0 is a heading, have pandas save it with header=False"
    return InputError(f"it has {total} coefficients{aside}; {needs}")


def _arranged(
    rows: Sequence[Row], lines: Sequence[str], n: int, may_wrap: bool
) -> Polynomials | None:
    if rows[0].values == [0] and [len(row.values) for row in rows[1:]] == [2] * n:
        rows = rows[1:]  # what pandas prints over a column with no name
    widths = {len(row.values) for row in rows}
    if widths == {n}:
        return _batch(rows, n) if len(rows) > 1 else rows[0].values
    numbers = [row.values[0] for row in rows]
    if widths == {2} and (_counts(numbers) or sorted(numbers) == list(range(n))):
        return _numbered(rows, n)
    if sum(len(row.values) for row in rows) != n:
        return None
    if widths == {1} and len({row.is_whole for row in rows}) == 1:
        return numbers
    columns = zip(*(row.values for row in rows), strict=False)
    is_indexed = len(widths) == 1 and len(rows) > 3 and any(map(_counts, columns))
    if is_indexed or not may_wrap or any(row.is_whole for row in rows):
        return None
    return _wrapped(rows, lines)


def _has_grouped_digits(lines: Sequence[str], grouped: Sequence[str]) -> bool:
    """Whether 1,234 is plainly one cell: it has others beside it, or stands in a column."""
    if any(re.search(r"[\[({]", line) for line in lines):
        return False
    if any(
        len(_WORD.findall(new)) > 1 for old, new in zip(lines, grouped, strict=True) if old != new
    ):
        return True
    rows = [words for line in lines if (words := _WORD.findall(line))]
    firsts = [int(row[0]) if row[0].isdecimal() and len(row[0]) < 9 else -1 for row in rows]
    is_numbered = all(len(row) == 2 for row in rows) and _counts(sorted(firsts))
    is_column = all(len(_WORD.findall(line)) < 2 for line in grouped)
    return is_column and len(rows) > 2 and max(map(len, rows)) == 2 and not is_numbered


def read(lines: Sequence[str], titles: int, context: Context, may_wrap: bool) -> Polynomials:
    """The first `titles` lines are no values. `may_wrap` lets a polynomial take several lines."""
    body = [""] * titles + list(lines[titles:])
    # Commas and spaces separate values, unless the count fits only when they are part of one.
    readings = [body]
    if (grouped := [without_grouping(line) for line in body]) != body:
        readings = (
            [grouped] if context.n > 2 and _has_grouped_digits(body, grouped) else [body, grouped]
        )
    failures = []
    for reading in readings:
        rows = _rows(reading, numerals := Numerals(context))
        if rows and len(rows[0].values) == context.n:
            _refuse_rows_among(lines[:titles], context.n)
        if rows and (found := _arranged(rows, reading, context.n, may_wrap)) is not None:
            numerals.settle()
            return found
        may_wrap = False  # a second reading must fit more closely
        failures.append(_wrong_count(rows, context.n, titles))
    raise failures[0]
