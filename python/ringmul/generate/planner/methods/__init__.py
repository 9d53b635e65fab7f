"""The families of plans. Each module yields its own for a task, from `candidates`."""

from collections.abc import Callable
from typing import NamedTuple

from ringmul.generate.plan import PlanError
from ringmul.generate.planner.program import Program


class Candidate(NamedTuple):
    name: str  # by which a user forces it, and a recipe keeps it
    build: Callable[[], Program]  # raises PlanError, with the reason, if it is not exact


def refused(name: str, reason: str) -> Candidate:
    """Stands for a whole family that does not apply."""

    def build() -> Program:
        raise PlanError(reason)

    return Candidate(name, build)
