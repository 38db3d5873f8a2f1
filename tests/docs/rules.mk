# check-python finds the manual's test, which must link programs as this build does.

PACKAGES += pkgconf

check-python check-docs: export DOCS_CC = $(LINKER)

check-docs: all
	BUILD=$(abspath $(BUILD)) $(PYTHON) -B -m unittest tests.docs.test_manual tests.docs.test_links

.PHONY: check-docs
