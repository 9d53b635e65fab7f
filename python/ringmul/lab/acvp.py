"""Reads and runs NIST's ACVP cases for ML-KEM: with answers, beside them, or as a prompt alone."""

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
HEADING = ("vsId", "algorithm", "mode", "revision")

START = re.compile(r'\s*(\[\s*)?\{\s*["}]')


@dataclass(frozen=True, eq=False)
class Case:
    label: str  # its place in the file
    scheme: Scheme
    function: str
    values: Mapping[str, bytes]
    passes: bool  # the answer of a key check
    group_id: object
    test_id: object


@dataclass(frozen=True)
class VectorSet:
    cases: Sequence[Case]
    has_answers: bool
    heading: Mapping[str, Any]  # what a response repeats
    envelope: Sequence[Any]  # what the protocol puts before a vector set


def is_json(text: str) -> bool:
    return START.match(text) is not None or '"testGroups"' in text


def _length(scheme: Scheme, field: str) -> int:
    lengths = {"ek": scheme.public_key_bytes, "dk": scheme.secret_key_bytes}
    return {**lengths, "c": scheme.ciphertext_bytes}.get(field, 32)


def _objects(parent: Mapping[str, Any], key: str, label: str) -> list[dict[str, Any]]:
    items = parent.get(key)
    if not (isinstance(items, list) and all(isinstance(item, dict) for item in items)):
        raise LabError(f"{label} has no list of {key}")
    return items


def _label(group: Mapping[str, Any], test: Mapping[str, Any]) -> str:
    return f"tgId {group.get('tgId')!a:.20}, tcId {test.get('tcId')!a:.20}"


def _answer_fields(function: str) -> tuple[str, ...]:
    return ("testPassed",) if function in KEY_CHECKS else FIELDS[function][1]


def _case(
    group: Mapping[str, Any], test: Mapping[str, Any], scheme: Scheme, function: str, answered: bool
) -> Case:
    label = _label(group, test)
    inputs, answers = FIELDS[function]
    values = {}
    for field in (*inputs, *answers) if answered else inputs:
        text = test.get(field, group.get(field))  # early files give dk once for a group
        if text is None:
            raise LabError(f"{label}: there is no {field}")
        try:
            values[field] = bytes.fromhex(text)
        except (TypeError, ValueError) as error:
            raise LabError(f"{label}: {field} is not hexadecimal text") from error
        if len(values[field]) != _length(scheme, field) and function not in KEY_CHECKS:
            raise LabError(
                f"{label}: {field} has {len(values[field])} bytes, "
                f"but {scheme.title} needs {_length(scheme, field)}"
            )
    passes = test.get("testPassed") if answered and function in KEY_CHECKS else True
    if not isinstance(passes, bool):
        raise LabError(f"{label}: testPassed is missing, or is neither true nor false")
    return Case(label, scheme, function, values, passes, group.get("tgId"), test.get("tcId"))


def _with_whole_identifiers(members: dict[str, Any]) -> dict[str, Any]:
    """Other tools may have saved 7 as "7" or 7.0."""
    for key in members.keys() & {"vsId", "tgId", "tcId"}:
        if whole := re.fullmatch(r"([0-9]{1,18})(\.0)?", str(members[key])):
            members[key] = int(whole[1])
    return members


def _vector_set(text: str) -> tuple[list[Any], dict[str, Any]]:
    """Return its envelope too."""
    try:
        document = json.loads(text, object_hook=_with_whole_identifiers)
    except json.JSONDecodeError as error:
        raise LabError(f"line {error.lineno}: the JSON is cut or damaged: {error.msg}") from error
    except (RecursionError, ValueError) as error:
        raise LabError("the JSON is nested too deeply, or has too long a number") from error
    # The protocol wraps a vector set in a list, after its version.
    parts = document if isinstance(document, list) else [document]
    sets = [part for part in parts if isinstance(part, dict) and "testGroups" in part]
    if not sets:
        raise LabError("this JSON has no testGroups, so it is no ACVP vector set")
    if len(sets) > 1:
        raise LabError(f"this JSON has {len(sets)} vector sets; give one at a time")
    return parts[: parts.index(sets[0])], sets[0]


def _tests(vector_set: Mapping[str, Any]) -> Iterator[tuple[dict[str, Any], dict[str, Any]]]:
    for group in _objects(vector_set, "testGroups", "the vector set"):
        for test in _objects(group, "tests", f"tgId {group.get('tgId')!a:.20}"):
            yield group, test


def _kind(vector_set: Mapping[str, Any], group: Mapping[str, Any]) -> tuple[Scheme, str]:
    label = f"tgId {group.get('tgId')!a:.20}"
    schemes = {scheme.title: scheme for scheme in MLKEM_SETS}
    if "parameterSet" not in group:
        raise LabError(f"{label} has no parameterSet; if these are answers, give their prompt")
    if (scheme := schemes.get(str(group["parameterSet"]).upper())) is None:
        raise LabError(f"{label}: parameterSet is none of {', '.join(schemes)}")
    function = str(group.get("function", vector_set.get("mode")))
    if function == "decapsulation" and group.get("keyFormat") == "seed":
        function += " from a seed"
    if function not in FIELDS:
        raise LabError(f"{label}: the function {function!a:.40} is unknown")
    return scheme, function


def _join(prompt: Mapping[str, Any], answers: str) -> None:
    """Add its answer to each of the prompt's tests. None of either may be left over."""
    try:
        _, results = _vector_set(answers)
        listed = [(_label(group, test), test) for group, test in _tests(results)]
    except LabError as error:
        raise LabError(f"in its answers, {error}") from error
    for key in HEADING:
        if key in prompt and results.get(key, prompt[key]) != prompt[key]:
            raise LabError(f"its answers have another {key}, so they are for another prompt")
    if len(by_label := dict(listed)) < len(listed):
        raise LabError("its answers hold a tcId twice")
    for group, test in _tests(prompt):
        if (answer := by_label.pop(_label(group, test), None)) is None:
            raise LabError(f"{_label(group, test)} has no answer")
        fields = _answer_fields(_kind(prompt, group)[1])
        test.update({field: answer.get(field) for field in fields})
    if by_label:
        raise LabError(f"its answers hold {next(iter(by_label))}, which the prompt lacks")


def parse(text: str, only: Scheme | None = None, answers: str | None = None) -> VectorSet:
    """`answers` is the text of expectedResults.json, for a prompt."""
    envelope, vector_set = _vector_set(text)
    if str(algorithm := vector_set.get("algorithm")).upper() != "ML-KEM":
        raise LabError(f"the algorithm is {algorithm!a:.40}, not ML-KEM")
    if answers is not None:
        _join(vector_set, answers)
    tests = [(group, test, *_kind(vector_set, group)) for group, test in _tests(vector_set)]
    answered = any(field in test for _, test, _, kind in tests for field in _answer_fields(kind))
    cases = [
        _case(group, test, scheme, function, answered)
        for group, test, scheme, function in tests
        if only in (None, scheme)
    ]
    if not cases:
        raise LabError(f"there is no case{f' for {only.title}' if only else ''}")
    heading = {key: vector_set[key] for key in (*HEADING, "isSample") if key in vector_set}
    return VectorSet(cases, answered, heading, envelope)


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


Outcomes = dict[Case, dict[str, bytes] | None]  # the outputs by field; None for a refused input


def run(program: Program, cases: Sequence[Case]) -> Outcomes:
    seeded = [case for case in cases if case.function.endswith("from a seed")]
    keys = (result.outputs[1] for result in kem.succeed(program, [*map(_keypair, seeded)]))
    seeded_keys = dict(zip(seeded, keys, strict=True))
    calls = {case: call for case in cases if (call := _call(case, seeded_keys.get(case, b"")))}
    outcomes: Outcomes = dict.fromkeys(cases)
    for case, result in zip(calls, program.run([*calls.values()]), strict=True):
        if result.status == 0:
            outcomes[case] = dict(zip(FIELDS[case.function][1], result.outputs, strict=True))
    return outcomes


def compare(outcomes: Outcomes) -> Iterator[tuple[Case, str]]:
    """Yield the cases with another result than the file's, and how it differs."""
    for case, outputs in outcomes.items():
        if (outputs is not None) != case.passes:
            yield case, "refuses its input" if outputs is None else "accepts the key"
        elif wrong := [name for name, got in (outputs or {}).items() if got != case.values[name]]:
            yield case, f"gives another {' and '.join(wrong)}"


def response(vector_set: VectorSet, outcomes: Outcomes) -> str:
    """The library's answers, laid out as expectedResults.json."""
    groups: dict[str, dict[str, Any]] = {}
    for case, outputs in outcomes.items():
        answer: dict[str, object]
        if case.function in KEY_CHECKS:
            answer = {"testPassed": outputs is not None}
        elif outputs is None:
            raise LabError(f"{case.label}: {case.function} refuses its input, so has no answer")
        else:
            answer = {name: value.hex().upper() for name, value in outputs.items()}
        group = groups.setdefault(repr(case.group_id), {"tgId": case.group_id, "tests": []})
        group["tests"].append({"tcId": case.test_id, **answer})
    body = {**vector_set.heading, "testGroups": list(groups.values())}
    return (
        json.dumps([*vector_set.envelope, body] if vector_set.envelope else body, indent=2) + "\n"
    )
