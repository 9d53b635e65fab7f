"""The part of `ringmul check` that covers every assembly routine."""

import click

from ringmul.check.errors import Refusal
from ringmul.check.safety.run import check_routine
from ringmul.cli.tables import Row, number, show
from ringmul.lab import assembly
from ringmul.lab.sources import ROOT
from ringmul.verify.objects import image_of


def check_shipped() -> bool:
    """Show each file's verdict, and return whether all passed."""
    rows: list[Row] = []
    passed = True
    for source, backend in assembly.shipped().items():
        image, cases = image_of(source, backend), []
        name = source.relative_to(ROOT / "src").as_posix()
        for routine in image.functions:
            try:
                cases.append(check_routine(image, routine, backend))
            except Refusal as refusal:
                click.echo(f"{name}: refused: {refusal}")
                passed = False
        routines = f"{len(cases)} of {len(image.functions)}"
        rows.append({"file": name, "routines": routines, "cases": number(sum(cases))})
    show("Footprint, alignment, saved registers and constant time", rows)
    return passed
