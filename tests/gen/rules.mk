# The committed tables against the vendors' own files, which are not in the repository.

check-vendor: all
	BUILD=$(abspath $(BUILD)) VENDOR=$(SHARED)/vendor $(PYTHON) -B -m unittest tests.gen.check_vendor

check-conformance: check-vendor

.PHONY: check-vendor
