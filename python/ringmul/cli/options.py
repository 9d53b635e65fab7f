"""Options that several commands share."""

import functools
import re
from collections.abc import Callable, Iterable

import click

from ringmul.lab.build import Variant
from ringmul.lab.cpus import CPUS
from ringmul.lab.schemes import ALL_SETS, SCHEMES
from ringmul.lab.variants import multipliers, option_values, strategies

Command = Callable[..., None]


class Name(click.Choice[str]):
    """Takes a name in any letter case, with or without its hyphens."""

    def convert(self, value: str, param: click.Parameter | None, ctx: click.Context | None) -> str:
        plain = {re.sub("[-_ ]", "", choice.lower()): choice for choice in self.choices}
        return super().convert(plain.get(re.sub("[-_ ]", "", value.lower()), value), param, ctx)


def one_of(values: Iterable[str]) -> Name:
    return Name(list(dict.fromkeys(values)))


CPU = one_of(CPUS)
SCHEME = one_of(SCHEMES)
ANY_SET = one_of(ALL_SETS)
BUILD_OPTIONS = {
    "backend": (option_values("RINGMUL_BACKEND"), "The CPU's tuned code, or plain C."),
    "profile": (option_values("RINGMUL_PROFILE"), "What the defaults favour."),
    "multiplier": (
        [name for names in multipliers().values() for name in names],
        "Saber's multiplier. Default: the best for CPU and profile.",
    ),
    "ntru_multiplier": (
        [name for names in multipliers("ntru").values() for name in names],
        "NTRU's multiplier. Default: the best for the CPU.",
    ),
    "strategy": (strategies(), "Saber's memory strategy. Default: by profile."),
}


def build_options(*names: str) -> Callable[[Command], Command]:
    """Add some of BUILD_OPTIONS."""

    def add(command: Command) -> Command:
        for name in reversed(names):
            values, summary = BUILD_OPTIONS[name]
            click.option(f"--{name.replace('_', '-')}", type=one_of(values), help=summary)(command)
        return command

    return add


def variant_options(command: Command) -> Command:
    """Add --cpu and the build's options, and pass them on as `variant`."""

    @click.option(
        "--cpu", type=CPU, default="host", show_default=True, help="Where to run: here, or on QEMU."
    )
    @build_options(*BUILD_OPTIONS)
    @functools.wraps(command)
    def with_variant(cpu: str, **others: object) -> None:
        chosen = {name: str(others.pop(name) or "") for name in BUILD_OPTIONS}
        command(variant=Variant(cpu, flags=(), **chosen), **others)

    return with_variant
