"""CI runs NIST's files where it finds them, and names those that it does not find."""

import pytest

from ringmul.lab.sources import ROOT
from ringmul.lab.tools import LabError, run


def test_missing_files_are_named(tmp_path):
    lines = run("bash", ROOT / ".ci/vectors", "false", tmp_path / "absent").splitlines()
    assert [line.startswith("LEFT OUT") for line in lines] == [True] * 3
    assert sum("ACVP" in line for line in lines) == 2


def test_present_files_run_and_can_fail(tmp_path):
    (tmp_path / "acvp").mkdir()
    (tmp_path / "acvp/ML-KEM-keyGen.json.gz").touch()
    text = run("bash", ROOT / ".ci/vectors", "echo", tmp_path)
    assert (text.count("keyGen.json.gz --cpu"), text.count("LEFT OUT")) == (6, 2)
    with pytest.raises(LabError):
        run("bash", ROOT / ".ci/vectors", "false", tmp_path)
