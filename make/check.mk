# The proofs (docs/checker.md), and NIST's own files.

MUTANTS ?= 1000
VECTORS ?= ../shared/vectors

.PHONY: check-kernels check-mutants vectors-test

check-kernels: tools venv
	$(call apt_install,$(TEST_PACKAGES))
	$(BIN)/ringmul check

check-mutants: tools venv
	PYTHONPATH=tests $(BIN)/python -m check.mutants $(MUTANTS) $(ONLY)

vectors-test: tools venv
	$(call apt_install,$(TEST_PACKAGES))
	bash .ci/vectors $(BIN)/ringmul $(VECTORS)
