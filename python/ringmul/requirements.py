"""Writes a back end's rows of cmake/requirements.tsv as the head of a file that stands alone."""

import csv
import textwrap

from ringmul.c_tree import ROOT


def rows(backend: str) -> list[dict[str, str]]:
    with (ROOT / "cmake/requirements.tsv").open(newline="") as table:
        every = csv.DictReader(table, delimiter="\t")
        return [row for row in every if backend in row["backends"].split()]


def checks(backend: str, command: str) -> str:
    """An #error for each flag that a macro shows, under a comment on the others.

    `command` is the one that wrote the file, and that can write a slower one.
    """

    def advice(row: dict[str, str]) -> str:
        other = f"ringmul {command} --cpu {row['instead']}"
        return f"{backend} code {row['cause']}. Change the flags, or take `{other}`."

    lines = []
    for row in rows(backend):
        if row["hidden_flags"] != "-":
            warning = f"Check your flags, as no macro may show this one: the {advice(row)}"
            lines.append("/* " + "\n * ".join(textwrap.wrap(warning, 94)) + " */")
    shown = [row for row in rows(backend) if row["condition"] != "1"]
    for index, row in enumerate(shown):
        lines.append(f"#{'elif' if index else 'if'} !({row['condition']})")
        lines.append(f'#error "ringmul: the {advice(row)}"')
    if shown:
        lines.append("#endif")
    return "".join(f"{line}\n" for line in lines)
