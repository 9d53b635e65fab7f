"""Apple's ABI wants x29 to point to a frame record at all times.

No kernel is offered x29 but scalar Keccak, which has no other register for its round counter. The
counter runs down to 1 and indexes a table whose address waits in the frame. Where x29 must be left
alone, that address runs down instead, until it meets the zero before the table's values. This takes
three more instructions in each round.
"""

import re
from collections.abc import Sequence

FRAME_POINTER = 29
KEPT = "defined(__APPLE__) || defined(RINGMUL_KEEP_X29)"


def _only(pattern: str, lines: Sequence[str]) -> re.Match[str]:
    found = [match for line in lines if (match := re.fullmatch(pattern, line))]
    if len(found) != 1:
        raise ValueError(f"x29 may only count a loop over a table, with one `{pattern}`")
    return found[0]


def with_alternative(body: Sequence[str]) -> list[str]:
    """Put each line that names x29 under the preprocessor, beside those that do without it."""
    start = _only(r"mov x29, #(\d+)", body)
    lookup = _only(r"ldr (x\d+), \[\1, x29, lsl #3\]", body)
    scratch, at = lookup[1], body.index(lookup[0])
    names_scratch = re.compile(rf"\b{scratch}\b").search
    before = [line for line in body[body.index("1:") : at] if names_scratch(line)]
    slot = _only(rf"ldr {scratch}, (\[sp[^]]*\])", before[-1:])[1]
    _only(rf"(?!st)\w+ {scratch},(?!.*\b{scratch}\b).*", before[:1])  # free at the loop's end
    load = f"ldr {scratch}, [{scratch}, #{8 * int(start[1])}]"
    step = [f"ldr {scratch}, {slot}", f"sub {scratch}, {scratch}, #8", f"str {scratch}, {slot}"]
    alternatives = {
        start[0]: [],
        "cbz x29, 2f": [],
        lookup[0]: [load],
        "sub x29, x29, #1": [*step, load],
        "cbnz x29, 1b": [f"cbnz {scratch}, 1b"],
    }
    lines = []
    for line in body:
        if line in alternatives:
            lines += [f"#if {KEPT}", *alternatives[line], "#else", line, "#endif"]
        elif re.search(r"\b[xw]29\b", line):
            raise ValueError(f"`{line}` cannot do without x29")
        else:
            lines.append(line)
    return lines
