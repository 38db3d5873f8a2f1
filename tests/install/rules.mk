# Not part of make check: it builds the project twice more.

install_PACKAGES := cmake dpkg-dev g++ git libpfm4-dev man-db pkgconf \
	python3-dev python3-pip python3-setuptools python3-venv python3-wheel

ifneq ($(filter check-install,$(MAKECMDGOALS)),)
dist deb: | deps-install
endif

check-install: dist deb
	BUILD=$(abspath $(BUILD)) VERSION=$(VERSION) $(PYTHON) -B tests/install/check.py

$(BUILD)/tidy/examples/libpfm4/attribute.ok: private PUBLIC_CPPFLAGS = -Iinclude/libpfm4

.PHONY: check-install
