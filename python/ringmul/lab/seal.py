"""Tells whether cached files are as they were left. Make trusts their dates, even if cut short."""

import hashlib
from collections.abc import Iterable
from pathlib import Path


def _digest(files: Iterable[Path]) -> bytes:
    digest = hashlib.sha256()
    for path in sorted(path for path in files if path.is_file()):
        digest.update(bytes(path) + hashlib.sha256(path.read_bytes()).digest())
    return digest.hexdigest().encode()


def seal(record: Path, files: Iterable[Path]) -> None:
    record.write_bytes(_digest(files))


def is_intact(record: Path, files: Iterable[Path]) -> bool:
    return record.is_file() and record.read_bytes() == _digest(files)
