"""JSON with objects in it: one that holds a list, or a table as pandas saves it."""

import json
import re
from typing import Any

from ringmul.errors import InputError
from ringmul.formats.coefficients.headings import names_a_role
from ringmul.formats.coefficients.numerals import warn
from ringmul.formats.coefficients.tables import Table

_START = re.compile(r'\s*(\[\s*)?\{\s*"[^"]{0,80}"\s*:')


def _object(members: list[tuple[str, Any]]) -> dict[str, Any]:
    if len(found := dict(members)) < len(members):
        raise InputError("a JSON object has the same name twice")
    return found


def _table(names: list[Any], rows: list[list[Any]]) -> Table:
    def cell(value: Any) -> str:
        return value if isinstance(value, str) else json.dumps(value)

    cells = [(1, [cell(value) for value in row]) for row in rows]
    return Table(1, [cell(name).lower() for name in names], cells)


def _all(kind: type, values: Any) -> bool:
    return isinstance(values, list) and bool(values) and all(isinstance(v, kind) for v in values)


def _of_list(items: list[Any]) -> str | Table:
    if not _all(dict, items):
        return json.dumps(items, ensure_ascii=False)
    if any(item.keys() != items[0].keys() for item in items):
        raise InputError("the JSON objects in the list differ in their names")
    return _table(list(items[0]), [[item[name] for name in items[0]] for item in items])


def _of_objects(members: dict[str, dict[str, Any]], n: int) -> Table:
    """pandas saves an object for each column, or if told so for each row."""
    inner = list(next(iter(members.values())))
    are_columns = len(members) in (1, n) or names_a_role(members)
    if names_a_role(inner) or not are_columns:
        if not names_a_role(inner) and all(map(str.isdecimal, members)):
            warn("each inner object is read as a polynomial, not as a column")
        return _table(["", *inner], [[name, *map(row.get, inner)] for name, row in members.items()])
    if len(members) == len(inner) == n:
        warn("each inner object is read as a column, which holds one power of all the polynomials")
    return _table(["", *members], [[at, *(one[at] for one in members.values())] for at in inner])


def _of_object(members: dict[str, Any], n: int) -> str | Table:
    values = list(members.values())
    lists = [value for value in values if isinstance(value, list)]
    index, data = members.get("index"), members.get("data")
    if isinstance(index, list) and isinstance(data, list) and len(index) == len(data) > 0:
        names = members["columns"] if isinstance(members.get("columns"), list) else ["value"]
        rows = data if _all(list, data) else [[value] for value in data]
        return _table(["", *names], [[at, *row] for at, row in zip(index, rows, strict=True)])
    if len(lists) == 1:
        return _of_list(lists[0])
    if _all(dict, values) and values[0] and all(one.keys() == values[0].keys() for one in values):
        return _of_objects(members, n)
    if not lists and all(map(str.isdecimal, members)):
        return _table(["", "value"], [list(member) for member in members.items()])
    raise InputError(f"the JSON object has {len(lists)} lists; it needs exactly one")


def content(text: str, n: int) -> str | Table:
    """A table, or else the text in which the numbers are. A bare list stays as it is."""
    if not _START.match(text):
        return text
    try:
        document = json.loads(text, object_pairs_hook=_object, parse_int=str, parse_float=str)
        return _of_list(document) if isinstance(document, list) else _of_object(document, n)
    except json.JSONDecodeError as error:
        raise InputError(f"line {error.lineno}: the JSON is malformed") from None
    except RecursionError:
        raise InputError("the JSON is nested too deeply") from None
