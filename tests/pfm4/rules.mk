# The drop-in's tests link its archive, since libpfmx has the other libpfm's functions.
PFM4_TESTS := $(patsubst %.c,$(BUILD)/%,$(wildcard tests/pfm4/test_*.c))

$(PFM4_TESTS): $(BUILD)/%: $(BUILD)/obj/%.o $(BUILD)/obj/tests/pfm4/calls.o $(BUILD)/libpfm4.a
	@mkdir -p $(@D)
	$(LINK) -o $@ $^ -lcmocka -pthread

check-c: $(if $(PFM4_LIBRARIES),$(PFM4_TESTS))
