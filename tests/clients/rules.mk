# Debian's clients of libpfm4, unmodified, on Debian's library and on ours. They are built without
# the sanitizers, so this is not part of make check. It needs an x86-64 host.

clients_PACKAGES := libpfm4 llvm-14 papi-tools

$(BUILD)/tests/clients/fake_pmu.so: tests/clients/fake_pmu.c $(SETTINGS)
	@mkdir -p $(@D)
	$(LINK) -std=c11 $(WARNINGS) -fPIC -shared -o $@ $< -ldl

check-clients: deps-clients $(BUILD)/libpfm.so.4 $(BUILD)/tests/clients/fake_pmu.so
	BUILD=$(abspath $(BUILD)) $(PYTHON) -B tests/clients/check.py

.PHONY: check-clients
