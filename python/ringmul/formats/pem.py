"""PEM, written strictly and read laxly (RFC 7468)."""

import base64
import re
from dataclasses import dataclass, field

from ringmul.errors import InvalidKeyError

LINE_LENGTH = 64
_BOUNDARY = re.compile(r"-----(BEGIN|END)\s{1,4}([A-Z0-9#.\s]{1,40})-----", re.IGNORECASE)
# White space, and what a JSON string or a quoted mail adds.
_NOISE = re.compile(r"\\[rn]|[\s>\"\\\u200b]+")


@dataclass(frozen=True)
class Block:
    label: str
    body: str = field(repr=False)

    def content(self) -> bytes:
        if "4,ENCRYPTED" in self.body:
            raise InvalidKeyError("the key is encrypted in PEM's old manner, and not as PKCS#8")
        if content := from_base64(self.body):
            return content
        raise InvalidKeyError(f"the PEM {self.label} is damaged: it is not valid base64")


def encode(label: str, der: bytes) -> bytes:
    body = base64.b64encode(der).decode()
    lines = [body[at : at + LINE_LENGTH] for at in range(0, len(body), LINE_LENGTH)]
    return "\n".join([f"-----BEGIN {label}-----", *lines, f"-----END {label}-----", ""]).encode()


def decode(text: str) -> list[Block]:
    """Return the blocks in a text, which may hold anything around them."""
    blocks = []
    label, start = None, 0
    for boundary in _BOUNDARY.finditer(text):
        begins, name = boundary[1].upper() == "BEGIN", " ".join(boundary[2].upper().split())
        if label is not None and (begins or name != label):
            break
        if begins:
            label, start = name, boundary.end()
        elif label is None:
            raise InvalidKeyError(f"the PEM {name} has no BEGIN line")
        else:
            blocks.append(Block(label, _NOISE.sub("", text[start : boundary.start()])))
            label = None
    if label is not None:
        raise InvalidKeyError(f"the PEM {label} is cut short: it has no END line")
    return blocks


def from_base64(text: str) -> bytes | None:
    body = _NOISE.sub("", text).rstrip("=")
    try:
        return base64.b64decode(body + "=" * (-len(body) % 4), validate=True)
    except ValueError:
        return None
