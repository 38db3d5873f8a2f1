# The commands once more, with a host that the tests choose.

PACKAGES += groff-base linux-perf

FAKE_HOST_COMMANDS := $(COMMANDS:$(BUILD)/%=$(BUILD)/tests/cmd/%)

$(FAKE_HOST_COMMANDS): $(BUILD)/tests/cmd/%: $(call objects,tests/cmd/fake_host.c) \
		$$(call objects,$$(sort $$(wildcard src/cmd/$$*/*.c src/cmd/*.c))) $(BUILD)/libpfmx.a
	@mkdir -p $(@D)
	$(LINK) -o $@ $^ -Wl,--wrap=pfmx_host_detect

check-python: $(FAKE_HOST_COMMANDS)

pmus-page: all
	BUILD=$(abspath $(BUILD)) $(PYTHON) -B -m tests.cmd.pmus_page

.PHONY: pmus-page
