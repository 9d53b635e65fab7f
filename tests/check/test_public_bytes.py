"""A routine may make addresses of a buffer that its contract calls public, and of no other."""

import pytest

from check.kernels import planted
from ringmul.check.errors import Refusal
from ringmul.check.safety.contracts import cases_for
from ringmul.check.safety.run import check_case
from ringmul.verify.assembly_proof import shipped
from ringmul.verify.objects import image_of

ROUTINE = "ringmul_mldsa_close_gaps"


@pytest.mark.parametrize("backend", ["helium", "neon"])
def test_only_public_verdicts_may_be_looked_up(backend, tmp_path):
    name = f"mldsa/{backend}/ring"
    image = image_of(shipped()[name].file, backend)
    ((halves, kept),) = cases_for(ROUTINE, backend)
    check_case(image, ROUTINE, backend, (halves, kept))
    with pytest.raises(Refusal, match="may depend on a secret"):
        check_case(image, ROUTINE, backend, (halves, kept._replace(public=False)))

    # One count of nine lets the end outrun the buffer.
    too_many = planted(name, "mldsa_close_gaps", r"(counts\b:?\s+\.byte) 0, ", r"\1 9, ")
    (path := tmp_path / "changed.S").write_text(too_many)
    with pytest.raises(Refusal, match="outside argument 1"):
        check_case(image_of(path, backend), ROUTINE, backend, (halves, kept))
