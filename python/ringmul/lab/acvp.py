"""Reads and runs NIST's ACVP cases for ML-KEM: the JSON files that hold both inputs and answers."""

import json
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from ringmul.lab import kem
from ringmul.lab.program import Program
from ringmul.lab.protocol import Call, Generator, output
from ringmul.lab.schemes import MLKEM_SETS, Scheme
from ringmul.lab.tools import LabError

KEY_CHECKS = {"encapsulationKeyCheck": "ek", "decapsulationKeyCheck": "dk"}
# For each function, its inputs and then its answers.
FIELDS = {
    "keyGen": (("d", "z"), ("ek", "dk")),
    "encapsulation": (("ek", "m"), ("c", "k")),
    "decapsulation": (("dk", "c"), ("k",)),
    "decapsulation from a seed": (("d", "z", "c"), ("k",)),
} | {function: ((key,), ()) for function, key in KEY_CHECKS.items()}

START = re.compile(r'\s*(\[\s*)?\{\s*["}]')


@dataclass(frozen=True, eq=False)
class Case:
    label: str  # its place in the file
    scheme: Scheme
    function: str
    values: Mapping[str, bytes]
    passes: bool = True  # the answer of a key check


def is_json(text: str) -> bool:
    return START.match(text) is not None


def _length(scheme: Scheme, field: str) -> int:
    lengths = {"ek": scheme.public_key_bytes, "dk": scheme.secret_key_bytes}
    return {**lengths, "c": scheme.ciphertext_bytes}.get(field, 32)


def _objects(parent: Mapping[str, Any], key: str, label: str) -> list[dict[str, Any]]:
    items = parent.get(key)
    if not (isinstance(items, list) and all(isinstance(item, dict) for item in items)):
        raise LabError(f"{label} has no list of {key}")
    return items


def _case(group: Mapping[str, Any], test: Mapping[str, Any], scheme: Scheme, function: str) -> Case:
    label = f"tgId {group.get('tgId')!a:.20}, tcId {test.get('tcId')!a:.20}"
    inputs, answers = FIELDS[function]
    values = {}
    for field in (*inputs, *answers):
        text = test.get(field, group.get(field))  # early files give dk once for a group
        if text is None:
            raise LabError(
                f"{label}: there is no {field}; the file with inputs and answers is "
                "internalProjection.json"
            )
        try:
            values[field] = bytes.fromhex(text)
        except (TypeError, ValueError) as error:
            raise LabError(f"{label}: {field} is not hexadecimal text") from error
        if len(values[field]) != _length(scheme, field) and function not in KEY_CHECKS:
            raise LabError(
                f"{label}: {field} has {len(values[field])} bytes, "
                f"but {scheme.title} needs {_length(scheme, field)}"
            )
    passes = test.get("testPassed") if function in KEY_CHECKS else True
    if not isinstance(passes, bool):
        raise LabError(f"{label}: testPassed is missing, or is neither true nor false")
    return Case(label, scheme, function, values, passes)


def _vector_set(text: str) -> dict[str, Any]:
    try:
        document = json.loads(text)
    except json.JSONDecodeError as error:
        raise LabError(f"line {error.lineno}: the JSON is cut or damaged: {error.msg}") from error
    except (RecursionError, ValueError) as error:
        raise LabError("the JSON is nested too deeply, or has too long a number") from error
    # The protocol wraps a vector set in a list, after its version.
    for part in document if isinstance(document, list) else [document]:
        if isinstance(part, dict) and "testGroups" in part:
            if str(part.get("algorithm")).upper() != "ML-KEM":
                raise LabError(f"the algorithm is {part.get('algorithm')!a:.40}, not ML-KEM")
            return part
    raise LabError("this JSON has no testGroups, so it is no ACVP vector set")


def parse(text: str, only: Scheme | None = None) -> list[Case]:
    vector_set, cases = _vector_set(text), []
    schemes = {scheme.title: scheme for scheme in MLKEM_SETS}
    for group in _objects(vector_set, "testGroups", "the vector set"):
        label = f"tgId {group.get('tgId')!a:.20}"
        scheme = schemes.get(str(group.get("parameterSet")).upper())
        function = str(group.get("function", vector_set.get("mode")))
        if function == "decapsulation" and group.get("keyFormat") == "seed":
            function += " from a seed"
        if scheme is None:
            raise LabError(f"{label}: parameterSet is none of {', '.join(schemes)}")
        if function not in FIELDS:
            raise LabError(f"{label}: the function {function!a:.40} is unknown")
        if only in (None, scheme):
            cases += [
                _case(group, test, scheme, function) for test in _objects(group, "tests", label)
            ]
    if not cases:
        raise LabError(f"there is no case{f' for {only.title}' if only else ''}")
    return cases


def _keypair(case: Case) -> Call:
    outputs = (output(_length(case.scheme, field)) for field in ("ek", "dk"))
    seed = case.values["d"] + case.values["z"]
    return Call(case.scheme.symbol("keypair_from_seed"), (*outputs, seed))


def _call(case: Case, seeded_key: bytes) -> Call | None:
    """None for a key of the wrong length, which a caller refuses before the library sees it."""
    scheme, values = case.scheme, case.values
    if field := KEY_CHECKS.get(case.function):
        check = scheme.symbol("check_public_key" if field == "ek" else "check_secret_key")
        return (
            Call(check, (values[field],)) if len(values[field]) == _length(scheme, field) else None
        )
    if case.function == "keyGen":
        return _keypair(case)
    if case.function == "encapsulation":
        return kem.encaps(scheme, values["ek"], Generator(values["m"]))
    return kem.decaps(scheme, values["c"], values.get("dk", seeded_key))


def compare(program: Program, cases: Sequence[Case]) -> Iterator[tuple[Case, str]]:
    """Run every case, and yield those with another result than the file's, and how it differs."""
    seeded = [case for case in cases if case.function.endswith("from a seed")]
    keys = (result.outputs[1] for result in kem.succeed(program, [*map(_keypair, seeded)]))
    seeded_keys = dict(zip(seeded, keys, strict=True))
    calls = [_call(case, seeded_keys.get(case, b"")) for case in cases]
    results = iter(program.run([call for call in calls if call]))
    for case, call in zip(cases, calls, strict=True):
        result = next(results) if call else None
        accepted = result is not None and result.status == 0
        if accepted != case.passes:
            yield case, "accepts the key" if accepted else "refuses its input"
        elif result:
            pairs = zip(FIELDS[case.function][1], result.outputs, strict=True)
            if wrong := [field for field, value in pairs if value != case.values[field]]:
                yield case, f"gives another {' and '.join(wrong)}"
