"""Reads a file of coefficients: NumPy's .npy, or text as people and programs save it.

Each reader accounts for every token, or refuses the file with the line and the cause."""

import io
import math
import warnings
from typing import Any

import numpy as np
from numpy.lib import format as npy
from numpy.typing import NDArray

from ringmul.algebra.notation import as_typed
from ringmul.errors import InputError
from ringmul.formats import text
from ringmul.formats.coefficients import headings, json_objects, lists, sums, tables, wrapping
from ringmul.formats.coefficients.numerals import Context

LARGEST_FILE = 16 << 20  # bytes


def read_coefficients(
    data: bytes, n: int, q: int | None = None, polynomial: str | None = None
) -> NDArray[Any]:
    """Return an array whose last axis has length n. Integers past 64 bits make it of objects.

    A file that names its moduli must agree with `q` and `polynomial`. Doubts are InputWarnings."""
    if len(data) > LARGEST_FILE:
        raise InputError(f"the file is larger than the limit of {LARGEST_FILE >> 20} MiB")
    if data.startswith(npy.MAGIC_PREFIX):
        return _from_npy(data, n)
    if data.startswith(b"PK\3\4"):
        raise InputError("this is a ZIP archive, such as .npz or .xlsx; save .npy or text")
    written = text.decode(data)
    if "\0" in written or (data and not written):
        raise InputError("the file is neither text nor .npy")
    values = _from_text(as_typed(written).splitlines(), Context(n, q, polynomial))
    try:
        return np.array(values, np.int64)
    except OverflowError:
        return np.array(values, object)


def _from_text(original: list[str], context: Context) -> lists.Polynomials:
    content = json_objects.content(wrapping.without_asides("\n".join(original)), context.n)
    if isinstance(content, tables.Table):
        return tables.read(content, context)
    lines, context = wrapping.unwrap(content, context)
    lines = lists.without_labels(lines)
    if sums.are_sums(lines):
        return sums.read(lines, context.n)
    titles = lists.title_lines(lines)
    first = tables.first_row(lines, titles)
    # numpy.savetxt writes its heading as a comment.
    above = "".join(original[first - 1 : first]).lstrip("#%/ \t") if first > titles else ""
    if table := tables.find(lines, above, titles, context.n):
        return tables.read(table, context)
    return _from_list(lines, titles, above, context)


def _from_list(lines: list[str], titles: int, comment: str, context: Context) -> lists.Polynomials:
    first = tables.first_row(lines, titles)
    for number, title in (*enumerate(lines[:titles], 1), (first, comment)):
        if order := headings.order_in(title, number, context.n):
            others = [*lines[: number - 1], "", *lines[number:]]
            found = np.array(lists.read(others, titles, context, may_wrap=True), object)
            return list(found[..., order].tolist())
    row = "".join(lines[first : first + 1])
    title = lines[titles - 1] if titles else ""
    values = lists.read(lines, titles, context, may_wrap=not headings.names_columns(title, row))
    headings.refuse_lone_numbering(title, titles, values)
    return values


def _from_npy(data: bytes, n: int) -> NDArray[Any]:
    """Unlike numpy.load, it allocates nothing on the header's word."""
    stream = io.BytesIO(data)
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            old = npy.read_magic(stream) == (1, 0)
            read_header = npy.read_array_header_1_0 if old else npy.read_array_header_2_0
            shape, by_columns, dtype = read_header(stream)
    except Exception:  # the header is Python source, whose parser raises errors of many kinds
        raise InputError("the .npy header is damaged") from None
    if dtype.kind not in "iufb":
        raise InputError(f"the .npy file holds {dtype.name}, not integers")
    if shape == (n, 1):
        shape = (n,)
    if not 0 < len(shape) <= 8 or shape[-1] != n or not all(0 < s < 1 << 32 for s in shape):
        raise InputError(f"the array's shape is {shape!s:.40}; its last axis must be {n}")
    body = stream.read()
    if len(body) != (expected := math.prod(shape) * dtype.itemsize):
        raise InputError(f"the .npy data has {len(body)} bytes, not {expected}")
    return np.frombuffer(body, dtype).reshape([*map(int, shape)], order="F" if by_columns else "C")
