"""The place from which programs written for the first release import `TARGETS`."""

from ringmul.generate.sets import TARGETS

__all__ = ["TARGETS"]
