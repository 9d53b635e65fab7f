"""Ways to write down one polynomial, or a batch, as people and programs do. Values fit 16 bits."""

import json

import numpy as np

Q = 3329


def joined(values, separator=", ", form="{}"):
    return separator.join(map(form.format, values))


def wrapped(values, width, separator=", ", ending=",\n"):
    lines = (joined(values[at : at + width], separator) for at in range(0, len(values), width))
    return ending.join(lines)


def table(values, heading, form, start=0, step=1):
    rows = [form.format(i=i, c=c) for i, c in enumerate(values, start)]
    return "\n".join([*filter(None, [heading]), *rows[::step], ""])


def monomial(power, variable="x", caret="^"):
    return {0: "1", 1: variable}.get(power, f"{variable}{caret}{power}")


def falling_monomials(n):
    return joined(map(monomial, range(n)[::-1]), ",") if n > 2 else "x^1,x^0"


def terms(values, variable="x", caret="^", times="*", step=-1, form="{}"):
    """A sum, in which the highest power stands even if it is zero."""
    parts = []
    for power, c in enumerate(values):
        if c or power == len(values) - 1:
            factor, letter = form.format(abs(c)), monomial(power, variable, caret)
            term = letter if factor == "1" else f"{factor}{times}{letter}" if power else factor
            parts.append(f"{'-' if c < 0 else '+'} {term}")
    text = " ".join(parts[::step])
    return text[2:] if text[0] == "+" else f"-{text[2:]}"


def twos_complement(values, bits):
    return joined([c % (1 << bits) for c in values], form=f"0x{{:0{bits // 4}X}}")


def series(values):
    if len(values) == 2:  # these would be two rows of a batch
        return str(values)
    return table(values, "", "{i:<3} {c:>6}") + "Name: a, dtype: int64"


ONE = {
    "column": lambda v: joined(v, "\n"),
    "row": lambda v: joined(v, " "),
    "csv": lambda v: joined(v, ","),
    "floats": lambda v: joined(v, " ", "{}."),
    "hex": lambda v: joined(v, "\n", "{:#x}") if min(v) < 0 else joined(v, "\n"),
    "wrapped": lambda v: wrapped(v, 5),
    "titled": lambda v: f"The product of run 7\n2026-01-05\n\n{joined(v, chr(10))}",
    "python": lambda v: f"a = {v}  # of degree {len(v)}",
    "numpy": lambda v: repr(np.array(v, np.int16)),
    "pairs": lambda v: str(list(enumerate(v))[::-1]) if len(v) > 2 else str(v),
    # C and its kin
    "suffixes": lambda v: f"const long a[] = {{{joined(v, form='{}L')}}};",
    "attribute": lambda v: f"const int16_t a[N] __attribute__((aligned(16))) = {{{joined(v)}}};",
    "header": lambda v: (
        "/* A polynomial,\n * 1 2 3\n */\n#include <stdint.h>\n#define N 16\n"
        f"alignas(32) static const int16_t\n    a[N] =\n{{\n{wrapped(v, 8)}, // end\n}};\n#endif"
    ),
    "int16_t in hex": lambda v: f"int16_t a[] = {{{twos_complement(v, 16)}}};",
    "int32_t in hex": lambda v: f"int32_t a[] = {{{twos_complement(v, 32)}}};",
    "casts": lambda v: "{" + joined([c % 65536 for c in v], form="(int16_t){:#x}") + "}",
    "macros": lambda v: f"poly a = {{ .coeffs = {{{joined(v, form='INT16_C({})')}}} }};",
    "c++": lambda v: f"constexpr std::array<int16_t, {len(v)}> a{{{joined(v)}}};",
    "rust": lambda v: f"const A: [i16; {len(v)}] = [{joined(v, form='{}_i16')}];",
    # computer algebra
    "sage": lambda v: terms(v, "xbar"),
    "rising": lambda v: f"f(x) = {terms(v, 't' if len(v) > 2 else 'x', step=1)}",
    "sympy": lambda v: f"Poly({terms(v, caret='**')}, x, domain='ZZ')",
    "typeset": lambda v: terms(v, "X", times="").replace("-", "\u2212"),
    "flint": lambda v: terms(v).replace("- x", "+ (-1)*x"),
    "pari": lambda v: f"? v\n%12 = {v}",
    "pari column": lambda v: f"%1 = {v}~",
    "pari residues": lambda v: "%1 = [" + joined(v, form=f"Mod({{}}, {Q})") + "]",
    "pari polmod": lambda v: f"%3 = Mod({terms(v, form=f'Mod({{}}, {Q})')}, x^{len(v)} + 1)",
    "pari small": lambda v: f"Vecsmall({v})",
    "magma": lambda v: f"a := [ {wrapped(v, 7)} ];",
    "magma saved": lambda v: f"Polynomial([GF({Q}) | {joined(v)} ])",
    "magma integers": lambda v: f"\\[ {joined(v)} ]",
    "magma terms": lambda v: terms(v, "$.1").replace("+ ", "+\n    "),
    # tables
    "falling powers": lambda v: table(v, "deg,coefficient", "{i},{c}", step=-1),
    "no heading": lambda v: table(v, "", "{i} {c}", step=-1) if len(v) > 2 else str(v),
    "value first": lambda v: table(v, "a\tExponent", "{c}\t{i}", step=-1),
    "monomials": lambda v: table(v, "note;term;coef", "seen;x^{i};{c}", step=-1),
    "markdown": lambda v: table(v, "| power | a |\n|--:|---|", "| {i} | {c} |", step=-1),
    "falling heading": lambda v: f"{falling_monomials(len(v))}\n{joined(v[::-1], ',')}",
    "savetxt heading": lambda v: (
        f"# {joined(range(len(v))[::-1], ' ', 'c{}')}\n{joined(v[::-1], ' ')}"
    ),
    "transposed": lambda v: f"power,{joined(range(len(v))[::-1])}\na,{joined(v[::-1])}",
    "r": lambda v: table(v, '"","x"', '"{i}",{c}', start=1),
    "pandas series": series,
    "pandas frame": lambda v: "     0\n" + series(v) if len(v) > 2 else str(v),
    "pandas csv": lambda v: table(v, ",0", "{i},{c}"),
    "pandas two indices": lambda v: table(v, ",Unnamed: 0,a", "{i},{i},{c}"),
    "pandas print": lambda v: table(v, "    power     c", "{i:<3} {i:>5} {c:>5}", step=-1),
    "pandas json": lambda v: json.dumps(dict(enumerate(v))),
    "pandas columns": lambda v: json.dumps({"a": dict(enumerate(v))}),
    "pandas records": lambda v: json.dumps([{"c": c, "power": i} for i, c in enumerate(v)][::-1]),
    "pandas split": lambda v: json.dumps({"name": None, "index": [*range(len(v))], "data": v}),
}


def lines(rows, form, heading=""):
    written = (form.format(i=i, row=joined(row, ",")) for i, row in enumerate(rows))
    return "\n".join([heading, *written]).lstrip("\n")


def names(rows, form="{}", start=0):
    return joined(range(start, start + len(rows[0])), ",", form)


BATCH = {
    "csv": lambda rows: lines(rows, "{row}"),
    "json": json.dumps,
    "c": lambda rows: "short a[][N] = {\n" + lines(rows, "{{{row}}},") + "\n};",
    "labels": lambda rows: lines(rows, "a{i} = {row}"),
    "headed": lambda rows: lines(rows, "{row}", names(rows, "V{}", start=1)),
    "headed like hex": lambda rows: lines(rows, "{row}", names(rows, "c{:03}")),
    "named rows": lambda rows: lines(rows, "p{i},{row}", f"name,{names(rows, 'a[{}]')}"),
    "pandas csv": lambda rows: lines(rows, "{i},{row}", f",{names(rows)}"),
    "pandas print": lambda rows: lines(rows, "{i},{row}", f",{names(rows)}").replace(",", "  "),
    "pandas json": lambda rows: json.dumps(
        {power: dict(enumerate(column)) for power, column in enumerate(zip(*rows, strict=True))}
    ),
    "pari matrix": lambda rows: f"[{joined(map(joined, rows), '; ')}]",
    "pari printed matrix": lambda rows: "%9 = \n" + lines(rows, "[{row}]\n").replace(",", " "),
    "sums": lambda rows: joined(map(terms, rows), "\n"),
    "magma sums": lambda rows: "[\n    " + joined(map(terms, rows), ",\n    ") + "\n]",
}
