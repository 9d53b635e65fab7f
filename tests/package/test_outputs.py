"""No command loses a file, leaves a secret behind, or reports a cut output as a success."""

import errno
import os
import shlex
import signal
import socket
import subprocess
import sys
import time
from pathlib import Path

import pytest

from ringmul.outputs import write_files
from support.commands import refusal, run, succeed

RINGMUL = f"{shlex.quote(sys.executable)} -m ringmul"


@pytest.fixture(autouse=True)
def _a_pair_in_a_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    succeed("keygen --out key --pub pub")


def files(folder="."):
    return {path.name: path.read_bytes() for path in Path(folder).iterdir() if path.is_file()}


def shell(line):
    command = ["bash", "-c", line.replace("ringmul", RINGMUL)]
    return subprocess.run(command, capture_output=True, text=True, timeout=120)


@pytest.mark.parametrize("unbuffered", ["1", ""])
@pytest.mark.parametrize("command", ["keygen --scheme saber --out - --pub new", "list --json"])
def test_a_short_write_is_an_error(command, unbuffered):
    done = shell(f"ulimit -f 1; PYTHONUNBUFFERED={unbuffered} ringmul {command} > cut")
    assert (done.returncode, done.stderr.count("\n"), "new" in files()) == (2, 1, False)
    assert "File too large" in done.stderr


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("inspect - <&-", "standard input: is closed"),
        ("keygen --out - --pub new >&-", "standard output: is closed"),
        ("--help 1< pub", "Bad file descriptor"),
        ("convert --key - --pub key --force < key", "key: is open as the standard input"),
        ("keygen --out - --pub pub --force >> pub", "pub: is open as the standard output"),
        ("keygen --out /dev/stdout --pub -", "only one output"),
    ],
)
def test_closed_and_redirected_streams(line, cause):
    before, done = files(), shell(f"ringmul {line}")
    assert (done.returncode, done.stderr.count("\n"), files()) == (2, 1, before)
    assert cause in done.stderr


def test_a_descriptor_s_name_writes_to_its_stream():
    Path("log").write_bytes(b"earlier\n")
    assert shell("ringmul convert --key key --pub /dev/fd/3 --force 3>> log").returncode == 0
    assert files()["log"] == b"earlier\n" + files()["pub"]


@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGHUP])
def test_a_signal_leaves_no_draft(number):
    before = files()
    os.mkfifo("pipe")
    command = shlex.split(f"{RINGMUL} keygen --out key --pub pipe --force")
    with subprocess.Popen(command, preexec_fn=lambda: signal.signal(number, signal.SIG_DFL)) as one:
        while one.poll() is None and not any(p.stat().st_size for p in Path().glob(".ringmul-*")):
            time.sleep(0.02)
        one.send_signal(number)
    assert (one.returncode, files()) == (-number, before)


def test_a_signal_waits_until_all_files_are_in_place(monkeypatch):
    seen, replace = [], Path.replace

    def interrupted(source, target):
        signal.raise_signal(signal.SIGTERM)
        return replace(source, target)

    monkeypatch.setattr(Path, "replace", interrupted)
    previous = signal.signal(signal.SIGTERM, lambda *_: seen.append(files()))
    try:
        write_files({Path("key"): b"1", Path("pub"): b"2"}, force=True)
    finally:
        signal.signal(signal.SIGTERM, previous)
    assert seen == [{"key": b"1", "pub": b"2"}]


@pytest.mark.parametrize("hard_links", [True, False])
@pytest.mark.parametrize("failing", ["key", "pub"])
def test_a_failure_under_force_leaves_every_old_file(failing, hard_links, monkeypatch):
    Path("stale").write_bytes(b"old")
    before, replace = files(), Path.replace

    def no_link(*_):
        raise PermissionError(errno.EPERM, "not supported")

    def refusing(source, target):
        if target.name == failing and source.read_bytes() == b"new":
            raise OSError(errno.EBUSY, "busy")
        return replace(source, target)

    monkeypatch.setattr(Path, "replace", refusing)
    if not hard_links:
        monkeypatch.setattr(os, "link", no_link)
    contents = dict.fromkeys(map(Path, ("fresh", "key", "pub")), b"new")
    with pytest.raises(OSError, match=f"busy: '{failing}'"):
        write_files(contents, force=True, remove=[Path("stale")])
    assert files() == before
    monkeypatch.setattr(Path, "replace", replace)
    write_files(contents, force=True, remove=[Path("stale")])
    assert files() == dict.fromkeys(("fresh", "key", "pub"), b"new")


def test_only_regular_files_are_replaced():
    os.mkfifo("api.h")
    assert "never replaced" in refusal(
        "bundle --cpu portable --scheme saber --nist --output . --force"
    )
    with socket.socket(socket.AF_UNIX) as listener:
        listener.bind("socket")
        assert "never replaced" in refusal("keygen --out socket --force")
    assert (Path("api.h").is_fifo(), Path("socket").is_socket()) == (True, True)


@pytest.mark.parametrize(
    "command",
    ["keygen --out new/", "keygen --out key/ --force", "inspect key/", "bench --plot new.svg/"],
)
def test_a_name_that_ends_in_a_slash_is_no_file(command):
    before = files()
    assert "ends in a slash" in refusal(command)
    assert files() == before


def test_a_second_bundle_leaves_no_stale_source():
    succeed("bundle --cpu cortex-m4 --scheme saber --nist --output both")
    own = {"ringmul_board.c": b"int mine;", "copy.c": files("both")["ringmul.c"]}
    for name, data in own.items():
        Path("both", name).write_bytes(data)
    second = "bundle --cpu portable --scheme mlkem512 --output"
    assert "--force" in refusal(f"{second} both")
    assert "removed both/ringmul_kernels.S" in run(f"{second} both --force").stderr
    succeed(f"{second} alone")
    assert files("both") == files("alone") | own


@pytest.mark.parametrize(
    "field", ["a = " + "[" * 5000, "a = " + "{b=" * 5000, "a." * 30000 + "a=1"], ids=range(3)
)
@pytest.mark.parametrize("command", ["regenerate", "generate --output out --recipe"])
def test_a_deep_recipe(command, field):
    Path("deep.toml").write_text(f"format = 1\n{field}")
    assert "nested too deeply" in refusal(f"{command} deep.toml")
