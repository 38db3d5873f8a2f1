# The Python package. This folder has no __init__.py, so that check-python leaves it to this rule.

PACKAGES += python3-dev

# The interpreter is not built with the sanitizers. It can load AddressSanitizer's library first,
# and then reports its own leaks.
ASAN_ENVIRONMENT = ASAN_OPTIONS=detect_leaks=0:exitcode=66 PYTHONMALLOC=malloc \
	LD_PRELOAD=$(shell $(CC) -print-file-name=libasan.so)
CHECKS += check-python-package

check-python-package: python $(BUILD)/pfmx
	BUILD=$(abspath $(BUILD)) PYTHONPATH=$(BUILD)/python:examples \
		$(if $(findstring -fsanitize=address,$(CFLAGS)),$(ASAN_ENVIRONMENT)) \
		$(PYTHON) -B -m unittest discover -s tests/python

.PHONY: check-python-package
