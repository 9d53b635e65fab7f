"""The internal C header of a set of kernels."""

from __future__ import annotations

import re
from collections.abc import Mapping

from ringmul.generate.machine.emit import comment
from ringmul.generate.signature import Signature


def header(name: str, signatures: Mapping[str, Signature]) -> str:
    """`name` tells it from all other headers. A multiplier also gets the lengths of its types."""
    guard = f"RINGMUL_GENERATED_{re.sub('[^A-Z0-9]', '_', name.upper())}_H"
    parts = [f"#ifndef {guard}\n#define {guard}", "#include <stddef.h>\n#include <stdint.h>"]
    for symbol, signature in signatures.items():
        if symbol.endswith("_accumulate"):
            macro = symbol.removesuffix("_accumulate").upper()
            total, *_, prepared = signature.buffers
            parts.append(
                f"#define {macro}_SUM_LENGTH {total.count}\n"
                f"#define {macro}_PREPARED_LENGTH {prepared.count}"
            )
    parts += [
        f"{comment(one.text)}\n{one.prototype(symbol)};" for symbol, one in signatures.items()
    ]
    return "\n\n".join([*parts, "#endif\n"])
