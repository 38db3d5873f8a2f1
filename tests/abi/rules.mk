# check-python finds these tests too.

PACKAGES += clang libpfm4-dev

check-abi: all
	BUILD=$(abspath $(BUILD)) $(PYTHON) -B -m unittest discover -s tests/abi -t .

.PHONY: check-abi
