"""What the names in a heading say: which columns hold powers, row numbers and values."""

import csv
import re
from collections import Counter
from collections.abc import Iterable, Sequence

from ringmul.errors import InputError
from ringmul.formats.coefficients.lists import Polynomials

VALUE = re.compile(r"[ck]oef\w*|values?")
POWER = re.compile(
    r"(pow(er)?|exp(onent)?|deg(ree)?|term|monomial)s?\.?([ _](of[ _])?\(?\w\)?)?|x\^[a-z]"
)
_INDEX = re.compile(r"|#|index|idx|id|no\.?|nr\.?|row|pos(ition)?|unnamed: 0")
_INDEX_LETTERS = ("i", "j", "k", "n")
_NUMBERED = re.compile(r"(|\$?[^\W\d].{0,40}?)(\d{1,9})((?:[\]})$ _]\D{0,20})?)")
MONOMIAL = re.compile(r"[a-z](?:(?:\^|\*\*)\{?(\d{1,9})\}?)?")
CONSTANT = ("1", "const", "constant")


def split_cells(line: str, number: int, separator: str) -> list[str]:
    if separator == " ":
        return [cell.strip("\"'") for cell in line.split()]
    try:
        (cells,) = csv.reader([line], delimiter=separator, skipinitialspace=True)
    except csv.Error:
        raise InputError(f"line {number}: a cell is too long") from None
    return [cell.strip().strip("'") for cell in cells]


def split_heading(line: str, number: int) -> tuple[list[str], str]:
    """The names, and what separates them."""
    separator = max(",;\t|", key=line.count)
    separator = separator if separator in line else " "
    return [name.lower() for name in split_cells(line, number, separator)], separator


def counting_columns(names: Sequence[str], n: int) -> list[int]:
    """The columns that number the rows. Among n names, an i may be just the ninth letter."""
    return [
        column
        for column, name in enumerate(names)
        if _INDEX.fullmatch(name) or (name in _INDEX_LETTERS and (len(names) < n or not column))
    ]


def matching_columns(names: Sequence[str], pattern: re.Pattern[str]) -> list[int]:
    return [column for column, name in enumerate(names) if pattern.fullmatch(name)]


def names_a_role(names: Iterable[str]) -> bool:
    return any(POWER.fullmatch(name.lower()) or VALUE.fullmatch(name.lower()) for name in names)


def numbered_names(names: Sequence[str]) -> tuple[dict[int, int], str]:
    """For a heading like c0, c1 or x^2, x, 1: each such column's number, and their prefix."""
    matches = {at: found for at, name in enumerate(names) if (found := _NUMBERED.fullmatch(name))}
    shapes = Counter((found[1], found[3]) for found in matches.values() if found[1] != "unnamed: ")
    shape = max(shapes, key=lambda one: (shapes[one], one), default=None)
    if shape is None:
        return {}, ""
    numbers = {at: int(found[2]) for at, found in matches.items() if (found[1], found[3]) == shape}
    if prefix := shape[0]:
        special = dict.fromkeys(CONSTANT, 0)
        special |= {prefix.rstrip("^*{"): 1} if prefix.endswith(("^", "*", "^{")) else {}
        numbers |= {at: special[name] for at, name in enumerate(names) if name in special}
    return (numbers, prefix) if len(set(numbers.values())) > 1 else ({}, "")


def names_columns(title: str, row: str) -> bool:
    """Whether a title has a name for each cell of the row, whatever the names mean."""
    names, separator = split_heading(title, 0)
    is_prose = "=" in title or ":" in title or (separator == " " and len(names) > 3)
    return all(names) and not is_prose and len(names) == len(split_cells(row, 0, separator)) > 1


def refuse_lone_numbering(title: str, line: int, values: Polynomials) -> None:
    """A table that has lost its values still has n numbers."""
    name = title.strip(' \t,;"').lower()
    is_numbering = bool(name) and (POWER.fullmatch(name) or counting_columns([name], len(values)))
    if is_numbering and any(sorted(values) == [*range(at, at + len(values))] for at in (0, 1)):
        raise InputError(f"line {line}: the only column is {name!r}, which holds no coefficients")


def positions(numbers: Sequence[int], n: int, what: str, are_powers: bool) -> list[int]:
    """The position of each coefficient. Other numbers than powers may also start at 1."""
    if sorted(numbers) == list(range(1, n + 1)) and are_powers:
        raise InputError(f"{what} has the powers 1 to {n}; the ring has 0 to {n - 1}")
    if sorted(numbers) not in (list(range(n)), list(range(1, n + 1))):
        raise InputError(f"{what} must hold each of 0 to {n - 1} once")
    return sorted(range(n), key=numbers.__getitem__)


def names_powers(prefix: str) -> bool:
    return bool("^" in prefix or "*" in prefix or POWER.match(prefix))


def order_in(title: str, line: int, n: int) -> list[int] | None:
    """The position of each coefficient, if a title numbers all n, as `x^2, x, 1` does."""
    names, _ = split_heading(title, line)
    numbered, prefix = numbered_names(names)
    if len(numbered) != n or not prefix or sum(map(bool, names)) > n + 1:
        return None
    return positions(
        [numbered[at] for at in sorted(numbered)], n, f"line {line}", names_powers(prefix)
    )
