"""Each kernel of src/ring/saber/codec.h against a model, with bytes at offsets 0 to 31."""

import random
import re

import pytest

from ringmul.lab.products import from_bytes, to_bytes, uniform
from ringmul.lab.program import program
from ringmul.lab.protocol import Buffer, Call, output
from ringmul.lab.schemes import SABER_N, SABER_Q
from ringmul.lab.sources import ROOT
from support import saber_model as model
from support.builds import BACKENDS, on

HEADER = (ROOT / "src/ring/saber/generated/codec.h").read_text()
KERNELS = re.findall(r"ringmul_saber_([a-z_]+)(\d+)\b", HEADER)
READERS = {"unpack": model.unpack, "unpack_secret": model.unpack_signed, "sample": model.sample}


def values(source, choices, count, trial):
    """The first two trials are the extremes."""
    return [choices[-trial]] * count if trial < 2 else source.choices(choices, k=count)


def case(kind, bits, source, trial):
    """Return a kernel's arguments and its expected output."""
    length = SABER_N * bits // 8
    if kind in READERS:
        data = bytes(values(source, range(256), length, trial))
        arguments = output(2 * SABER_N, 16), Buffer(data, offset=trial)
        return arguments, to_bytes(READERS[kind](data, bits))
    if kind == "pack_secret":
        secret = values(source, range(-5, 6), SABER_N, trial)
        return (output(length, trial), to_bytes(secret)), model.pack(secret, bits)
    assert kind == "round", f"no model for {kind}"
    poly = values(source, range(SABER_Q), SABER_N, trial)
    addend = source.choice([0, 4, 196, 228, 252])
    dropped = (13 if bits == 10 else 10) - bits
    expected = model.pack([(value + addend) >> dropped for value in poly], bits)
    return (output(length, trial), to_bytes(poly), addend), expected


@on(BACKENDS)
@pytest.mark.parametrize(("kind", "bits"), KERNELS)
def test_kernel(variant, kind, bits):
    source = random.Random(kind + bits)
    cases = [case(kind, int(bits), source, trial) for trial in range(32)]
    calls = [Call(f"ringmul_saber_{kind}{bits}", arguments) for arguments, _ in cases]
    results = program(variant).run(calls)
    assert [result.outputs[0] for result in results] == [expected for _, expected in cases]


def test_the_header_gives_every_kind_of_kernel():
    assert {kind for kind, _ in KERNELS} == {*READERS, "pack_secret", "round"}


@on(BACKENDS)
def test_add_multiple(variant):
    source = random.Random(0)
    factors = (0, 1, -1, -16, -64, -128, -512, 8191)
    cases = [(uniform(source), uniform(source), factor) for factor in factors]
    calls = [
        Call("ringmul_saber_add_multiple", (Buffer(to_bytes(total), True), to_bytes(a), factor))
        for total, a, factor in cases
    ]
    for (total, a, factor), result in zip(cases, program(variant).run(calls), strict=True):
        expected = [(x + factor * y) % SABER_Q for x, y in zip(total, a, strict=True)]
        assert from_bytes(result.outputs[0]) == expected
