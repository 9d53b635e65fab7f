"""`ringmul plan`: the ways to multiply in a ring, ranked."""

import json
import textwrap
from typing import Any

import click

from ringmul.cli.task_options import read_task, show_plan, task_options
from ringmul.generate.planner.ranking import Ranking, forced, rank

WIDTH = 100
LISTED = 10  # slower plans


def _as_json(ranking: Ranking) -> str:
    plans = [
        {"name": p.name, "cycles": p.cycles, "stack": p.stack, "tree": [*p.program.tree.lines()]}
        for p in ranking.plans
    ]
    refusals = [refusal._asdict() for refusal in ranking.refusals]
    return json.dumps({"plans": plans, "refused": refusals}, indent=2)


def _listed(title: str, items: list[str]) -> None:
    click.echo(f"  {title}")
    click.echo(
        textwrap.indent(textwrap.fill(", ".join(items), WIDTH, break_on_hyphens=False), "    ")
    )


@click.command()
@task_options
@click.option("--top", type=click.IntRange(1), default=5, show_default=True, help="Trees to show.")
@click.option("--json", "as_json", is_flag=True, help="Print every plan and refusal as JSON.")
def plan(plan_name: str | None, top: int, as_json: bool, **options: Any) -> None:
    """Rank the plans for a ring by estimated cycles, and say why others are refused.

    \b
    Example:
      ringmul plan --ring 'x^761-x-1' --q 4591 --small 1 --cpu cortex-m55
    """
    task = read_task(options)
    ranking = rank(task) if plan_name is None else Ranking([forced(task, plan_name)], [])
    if as_json:
        click.echo(_as_json(ranking))
        return
    click.echo(f"{task.ring} on {task.cpu}\n")
    for place, one in enumerate(ranking.plans[:top], 1):
        show_plan(one, f"{place}. ")
        click.echo()
    if slower := ranking.plans[top:]:
        click.secho("Slower: cycles, bytes of stack", bold=True)
        for one in slower[:LISTED]:
            click.echo(f"  {one.name:24}{one.cycles:12,}{one.stack:10,}")
        if slower[LISTED:]:
            click.echo(f"  and {len(slower) - LISTED} more, which --json lists")
        click.echo()
    if ranking.refusals:
        click.secho("Refused", bold=True)
    for reason in dict.fromkeys(refusal.reason for refusal in ranking.refusals):
        _listed(f"{reason}:", [one.name for one in ranking.refusals if one.reason == reason])
