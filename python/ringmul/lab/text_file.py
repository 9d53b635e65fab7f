"""Reads a file of test vectors as text, however it was saved."""

import gzip
import io
import zlib
from pathlib import Path

from ringmul.formats.text import decode
from ringmul.lab.tools import LabError

LARGEST_FILE = 16 << 20  # bytes, before and after decompression; NIST's have under 2 MiB
GZIP_MAGIC = b"\x1f\x8b"


def decompress(data: bytes) -> bytes:
    out = bytearray()
    try:
        with gzip.GzipFile(fileobj=io.BytesIO(data)) as stream:
            while len(out) <= LARGEST_FILE and (piece := stream.read1(1 << 16)):
                out += piece
    except (EOFError, OSError, zlib.error) as error:
        line = out.count(b"\n") + 1
        cause = "is cut short" if isinstance(error, EOFError) else f"is damaged ({error})"
        raise LabError(f"line {line}: the gzip data {cause}") from error
    return bytes(out)


def read_text(path: Path) -> str:
    with path.open("rb") as file:
        data = file.read(LARGEST_FILE + 1)
    if data.startswith(GZIP_MAGIC) and len(data) <= LARGEST_FILE:
        data = decompress(data)
    if len(data) > LARGEST_FILE:
        raise LabError(f"the text is longer than the limit of {LARGEST_FILE >> 20} MiB")
    text = decode(data)
    if data and not text:
        raise LabError("line 1: no record can begin, since the file is not text")
    return text
