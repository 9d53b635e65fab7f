"""Where the C sources are, and where their builds go."""

import hashlib
import os
from pathlib import Path

from platformdirs import user_cache_path

from ringmul.c_tree import IN_CHECKOUT as IN_CHECKOUT
from ringmul.c_tree import ROOT as ROOT


def fingerprint(*parts: bytes | str) -> str:
    return hashlib.sha256(repr(parts).encode()).hexdigest()[:12]


def cache_directory() -> Path:
    if chosen := os.environ.get("RINGMUL_CACHE"):
        return Path(chosen).resolve()
    return ROOT / "build" / "lab" if IN_CHECKOUT else user_cache_path("ringmul")
