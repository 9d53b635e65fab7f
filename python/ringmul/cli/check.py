"""ringmul check"""

from pathlib import Path

import click

from ringmul.check.catalogue import KERNEL_SETS, KernelSet
from ringmul.check.errors import CheckError, Refusal
from ringmul.check.proof import Proof
from ringmul.cli.safety import check_shipped
from ringmul.cli.tables import Row, number, short, show
from ringmul.lab.sources import ROOT
from ringmul.lab.tools import LabError
from ringmul.verify.objects import prove_file


def _show(name: str, proof: Proof) -> None:
    in_bits = proof.primes == [2]  # where values wrap, and no bound matters
    rows: list[Row] = [
        {
            "kernel": short(kernel.name),
            "|input|": "any" if in_bits else number(kernel.input_bound),
            "|output|": "any" if in_bits else number(kernel.output_bound),
            "instructions": number(kernel.instructions),
            "stack": number(kernel.stack_bytes),
        }
        for kernel in proof.kernels
    ]
    modulus = "a power of two" if in_bits else " * ".join(map(str, proof.primes))
    show(f"{name}: proved, modulo {modulus}", rows)


def _shipped(parts: tuple[str, ...]) -> list[KernelSet]:
    sets = [one for one in KERNEL_SETS.values() if all(part in one.name for part in parts)]
    if not sets:
        raise click.UsageError(f"no set's name has {' and '.join(parts)}; --list names them")
    return sets


@click.command()
@click.argument("files", nargs=-1, type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.option(
    "--only", multiple=True, metavar="TEXT", help="The shipped sets with this in their name."
)
@click.option("--list", "lists", is_flag=True, help="Name the shipped sets, and prove nothing.")
def check(files: tuple[Path, ...], only: tuple[str, ...], lists: bool) -> None:
    """Prove the Arm multiplication kernels from their object code.

    FILES are objects (.o) or assembly (.S), each with one kernel set. Default: the shipped sets.
    The proof covers range, function, memory use, saved registers, branches and addresses. The exit
    status is 0 if all is proved, 1 if a kernel is refused, and 2 if a file could not be checked.
    """
    if files and (only or lists):
        raise click.UsageError("--only and --list choose among the shipped sets, not among FILES")
    if lists:
        click.echo("\n".join(one.name for one in _shipped(only)))
        return
    jobs: list[tuple[str, Path, KernelSet | None]] = [(file.name, file, None) for file in files]
    refused = False
    for name, file, kernel_set in jobs or [(s.name, ROOT / s.source, s) for s in _shipped(only)]:
        try:
            _show(name, prove_file(file, kernel_set))
        except Refusal as refusal:
            click.echo(f"{name}: refused: {refusal}")
            refused = True
        except CheckError as error:
            raise LabError(f"{file}: {error}") from error
    if not files and not only:
        refused |= not check_shipped()
    if refused:
        raise SystemExit(1)
