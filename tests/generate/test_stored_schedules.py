"""Stored schedules: what they survive, and what happens when one is lost."""

import random
import shutil
from pathlib import Path

import pytest
from click.testing import CliRunner

from ringmul.cli import main
from ringmul.generate import recipe as recipes
from ringmul.generate.machine.builder import Code
from ringmul.generate.machine.code import Block
from ringmul.generate.machine.dataflow import dataflow
from ringmul.generate.machine.dependencies import edges, floating_accesses
from ringmul.generate.machine.stored import Stored
from ringmul.isa.helium import VADD, VLDRW, VSTRW
from ringmul.lab.sources import ROOT

FORMAT_1 = Path(__file__).with_name("format1")


def regenerate(*words):
    return CliRunner().invoke(main, ["regenerate", *map(str, words)], catch_exceptions=False)


def copied(name, folder):
    (folder / "schedules").mkdir()
    shutil.copy(ROOT / f"recipes/schedules/{name}.txt", folder / "schedules")
    text = (ROOT / f"recipes/{name}.toml").read_text()
    (folder / f"{name}.toml").write_text(text.replace("../src/", ""))
    return recipes.load(folder / f"{name}.toml")


def rewriting(monkeypatch, change):
    """Apply a change to each block that any lowering writes."""
    finish = Code.finish

    def changed(code):
        function = finish(code)
        for block in function.blocks:
            change(block)
        return function

    monkeypatch.setattr(Code, "finish", changed)


def swap_neighbours(block: Block, wanted):
    """Swap the independent neighbours that `wanted` picks, and count them."""
    code, tied = block.instructions, {edge[:2] for edge in edges(block) if not edge.distance}
    floating, swaps, k = floating_accesses(block), 0, 0
    while k + 1 < len(code):
        a, b = code[k : k + 2]
        crosses_advance = (a.advances and b in floating) or (b.advances and a in floating)
        if (k, k + 1) not in tied and not crosses_advance and wanted(a, b):
            code[k : k + 2], swaps, k = [b, a], swaps + 1, k + 1
        k += 1
    return swaps


def test_swapping_the_multiplies_of_heliums_barrett_loses_nothing(monkeypatch):
    def barrett(a, b):
        return {a.form.mnemonic, b.form.mnemonic} == {"vmul.i16", "vqrdmulh.s16"}

    swaps = []
    rewriting(monkeypatch, lambda block: swaps.append(swap_neighbours(block, barrett)))
    recipe = recipes.load(ROOT / "recipes/helium-mlkem.toml")
    recipe.source(schedules := recipe.stored_schedules())
    assert sum(swaps) > 20
    assert schedules.to_store().cycles == schedules.stored.cycles


@pytest.mark.parametrize("name", ["helium-saber-ntt32", "m4-saber-ntt32", "neon-saber-ntt32"])
def test_any_harmless_order_keeps_every_schedule_and_cycle(name, monkeypatch):
    source = random.Random(name)

    def shuffle(block):
        for _ in range(3):
            swap_neighbours(block, lambda a, b: source.random() < 0.5)

    rewriting(monkeypatch, shuffle)
    recipe = recipes.load(ROOT / f"recipes/{name}.toml")
    recipe.source(schedules := recipe.stored_schedules())
    assert schedules.to_store().cycles == schedules.stored.cycles


def test_another_dataflow_has_another_digest():
    def digest(twice):
        code = Code("sum", "")
        data = code.pointer_argument("data")
        a, b = code(VLDRW, data.at()), code(VLDRW, data.at(16))
        total = code(VADD["i32"], a, b)
        code(VSTRW, code(VADD["i32"], total, total if twice else b), data.at())
        (block,) = code.finish().blocks
        return dataflow(block, edges(block)).digest

    assert digest(twice=True) != digest(twice=False)


def test_a_lost_schedule_is_an_error_until_a_search_is_asked_for(tmp_path, monkeypatch):
    recipe = copied("m4-ntru-exchanges", tmp_path)
    stored = recipe.schedules_path.read_text()

    def one_more_load(block):
        if block.is_loop:
            load = next(one for one in block.instructions if one.form.mnemonic.startswith("ldr"))
            block.instructions.insert(block.instructions.index(load), type(load)(**vars(load)))

    rewriting(monkeypatch, one_more_load)
    lost = regenerate(recipe.path)
    assert lost.exit_code == 2
    assert f"no stored schedule fits {recipe.prefix}" in lost.stderr
    assert "--reschedule" in lost.stderr
    refused = regenerate(recipe.path, "--reschedule", "--no-slower")
    assert (refused.exit_code, "slower: " in refused.stdout) == (1, True)
    assert recipe.schedules_path.read_text() == stored
    assert not recipe.output_path.exists()
    assert "scheduled anew: " in regenerate(recipe.path, "--reschedule").stdout
    assert regenerate(recipe.path, "--check").exit_code == 0


@pytest.mark.parametrize("damage", [lambda order: order[::-1], lambda order: (*order[1:], 9999)])
def test_a_stored_order_that_is_wrong_is_never_used(tmp_path, damage):
    recipe = copied("m4-ntru-exchanges", tmp_path)
    stored = recipe.stored_schedules().stored
    stored.entries = [
        one._replace(schedule=one.schedule._replace(order=damage(one.schedule.order)))
        for one in stored.entries
    ]
    recipe.schedules_path.write_text(stored.text())
    assert "no stored schedule fits" in regenerate(recipe.path).stderr


@pytest.mark.parametrize("keys", ["as stored", "for other registers"])
def test_schedules_of_format_1_are_used_and_migrated(tmp_path, keys):
    recipe = copied("helium-saber-toom", tmp_path)
    shipped = recipe.stored_schedules().stored
    lines = (FORMAT_1 / "helium-saber-toom.txt").read_text().splitlines()
    if keys == "for other registers":
        lines[-1] = f"0{lines[-1]}"
    recipe.schedules_path.write_text("\r\n".join(lines))
    result = regenerate(recipe.path)
    assert result.exit_code == 0
    assert ("scheduled anew" in result.stdout) == (keys != "as stored")
    assert recipe.stored_schedules().stored.cycles == shipped.cycles
    if keys == "as stored":
        assert recipe.stored_schedules().stored == shipped
        recipe.schedules_path.write_text("\n".join(lines))
        assert regenerate(recipe.path, "--check").exit_code == 0


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("format 3\n", "up to `format 2`"),
        ("format 2\n\nloop | 0a | 1", "line 3"),
        ("0a x", "line 1"),
    ],
)
def test_a_damaged_file_is_explained(text, message):
    with pytest.raises(ValueError, match=message):
        Stored.parse(text)


def test_the_long_search_improves_a_fresh_keccak_round_and_leaves_the_rest(tmp_path):
    recipe, kernel = copied("neon-keccak", tmp_path), "ringmul_keccak_neon_pair"
    stored = recipe.stored_schedules().stored
    others = [one for one in stored.entries if (one.kernel, one.block) != (kernel, "round")]
    stored.entries = others
    recipe.schedules_path.write_text(stored.text())
    assert f"slower: {kernel}" in regenerate(recipe.path, "--reschedule").stdout
    result = regenerate(recipe.path, "--tune", 400, "--only", "pair: round")
    assert f"faster: {kernel}" in result.stdout
    assert set(others) <= set(recipe.stored_schedules().stored.entries)
    assert "no block has" in regenerate(recipe.path, "--only", "rounds").stderr
