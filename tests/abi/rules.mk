# check-python finds these tests too.

PACKAGES += clang libpfm4-dev

check-abi: all
	BUILD=$(abspath $(BUILD)) $(PYTHON) -B -m unittest discover -s tests/abi -t .

# Records the public structs as they are now, in layout.txt and src/abi.c. It builds nothing.
renew-abi:
	$(PYTHON) -B tests/abi/layout.py

.PHONY: check-abi renew-abi
