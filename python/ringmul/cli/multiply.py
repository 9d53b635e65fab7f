"""ringmul multiply"""

import io
import json
import math
import os
from itertools import zip_longest
from pathlib import Path

import click
import numpy as np
from numpy.typing import NDArray

import ringmul
from ringmul.cli import streams
from ringmul.formats.coefficients import LARGEST_FILE, read_coefficients

FORMATS = ("lines", "csv", "json", "npy")
BYTES_PER_COEFFICIENT = 24  # at least: the product, and twice its file


def render(product: NDArray[np.int64], layout: str) -> bytes:
    if layout == "npy":
        file = io.BytesIO()
        np.save(file, product)
        return file.getvalue()
    if layout == "json":
        return f"{json.dumps(product.tolist())}\n".encode()
    separator = "," if layout == "csv" else " " if product.ndim > 1 else "\n"
    rows = product.reshape(-1, product.shape[-1])
    return b"".join(f"{separator.join(map(str, row.tolist()))}\n".encode() for row in rows)


def refuse_beyond_memory(a: tuple[int, ...], b: tuple[int, ...]) -> None:
    """Small files can broadcast to a vast batch, for which the system might kill the process."""
    count = math.prod(map(max, zip_longest(a[::-1], b[::-1], fillvalue=1)))
    if not hasattr(os, "sysconf"):
        return
    memory = os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE")
    if count * BYTES_PER_COEFFICIENT > memory:
        raise ringmul.InputError(
            f"batches of the shapes {a} and {b} have a product of {count:,} coefficients, "
            "which is too large for the memory"
        )


@click.command()
@click.argument("a", type=streams.FILE)
@click.argument("b", type=streams.FILE)
@click.option("--ring", "polynomial", required=True, help="The modulus polynomial, as x^256+1.")
@click.option("--q", required=True, help="The modulus of the coefficients, as 8192 or 2^13.")
@click.option("--out", type=streams.FILE, default="-", help="Default: the standard output.")
@click.option(
    "--format",
    "layout",
    type=click.Choice(FORMATS, case_sensitive=False),
    help="Default: by the ending of --out, else lines.",
)
@click.option("--json", "as_json", is_flag=True, help="The same as --format json.")
@click.option("--centred", "--centered", is_flag=True, help="Write values in [-q/2, q/2).")
@streams.force_option
def multiply(
    a: str,
    b: str,
    polynomial: str,
    q: str,
    out: str,
    layout: str | None,
    as_json: bool,
    centred: bool,
    force: bool,
) -> None:
    """Multiply two polynomials, or two batches, in any ring.

    A and B hold integers, constant term first: text with any usual separators and brackets, JSON
    or .npy. A table with a heading, or a sum such as 3*x^2 + 1, gives its own order. A batch has
    one polynomial in each row. - is a standard stream.

    \b
    Examples:
      ringmul multiply --ring 'x^256+1' --q 8192 a.txt b.txt
      ringmul multiply --ring 'x^761-x-1' --q 4591 rows.npy b.json --out products.npy
    """
    if as_json and layout not in (None, "json"):
        raise click.UsageError("Give --json or --format, not both.")
    streams.one_standard_input(a, b)
    ring = ringmul.Ring(polynomial, q)
    operands = []
    for name in a, b:
        with streams.blaming(name):
            data = streams.read(name, LARGEST_FILE)
            operands.append(read_coefficients(data, ring.n, ring.q, ring.polynomial))
    refuse_beyond_memory(*(operand.shape for operand in operands))
    product = ring.multiply(*operands)
    if centred:
        product = (product + ring.q // 2) % ring.q - ring.q // 2
    ending = Path(out).suffix.lower().removeprefix(".")
    layout = "json" if as_json else layout or (ending if ending in FORMATS else "lines")
    streams.write([streams.Output(out, render(product, layout))], force, inputs=[a, b])
