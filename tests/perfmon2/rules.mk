# The perfmon2 shim against the simulated kernel of sim/, which has 64-bit little-endian layouts.

PACKAGES += strace

ifeq ($(PERFMON2),yes)

# The compiler is asked, since it may build for another word size than the host's.
CAN_SIMULATE := $(if $(filter 8-1234,$(shell echo __SIZEOF_LONG__ __BYTE_ORDER__ \
	| $(CC) $(CFLAGS) -E -P - 2>/dev/null | tr ' ' -)),yes,no)

PERFMON2_EXAMPLE_NAMES := $(filter-out work,$(basename $(notdir $(wildcard examples/perfmon2/*.c))))
PERFMON2_EXAMPLES := $(PERFMON2_EXAMPLE_NAMES:%=$(BUILD)/examples/perfmon2/%)
EVERY_CALL := $(BUILD)/tests/perfmon2/every_call

ifeq ($(CAN_SIMULATE),yes)
PERFMON2_TESTS := $(patsubst %.c,$(BUILD)/%,$(sort $(wildcard tests/perfmon2/test_*.c)))
SIMULATED_EXAMPLES := $(PERFMON2_EXAMPLE_NAMES:%=$(BUILD)/tests/perfmon2/examples/%)
SIMULATED_PFMX := $(BUILD)/tests/perfmon2/pfmx
endif

SIMULATOR := $(call objects,$(sort $(wildcard tests/perfmon2/sim/*.c)))
wrap = $(foreach name,$(1),-Wl,--wrap=$(name))
# With _FILE_OFFSET_BITS=64, glibc gives three of the calls other names.
SIMULATOR_LDFLAGS := -pthread \
	$(call wrap,syscall ioctl open access close read mmap munmap uname sched_getcpu) \
	$(call wrap,opendir readdir closedir open64 mmap64 readdir64) \
	$(foreach name,open mmap readdir,-Wl,--defsym=__wrap_$(name)64=__wrap_$(name))

$(PERFMON2_TESTS): $(BUILD)/%: $(BUILD)/obj/%.o $(call objects,tests/perfmon2/scenario.c) \
		$(SIMULATOR) $(BUILD)/libpfmx.a
	@mkdir -p $(@D)
	$(LINK) -o $@ $^ $(SIMULATOR_LDFLAGS) -lcmocka

$(SIMULATED_EXAMPLES): $(BUILD)/tests/perfmon2/examples/%: $(BUILD)/obj/examples/perfmon2/%.o \
		$(call objects,tests/perfmon2/example_host.c) $(SIMULATOR) $(BUILD)/libpfmx.a
	@mkdir -p $(@D)
	$(LINK) -o $@ $^ $(SIMULATOR_LDFLAGS) $(call wrap,do_work waitpid pfmx_host_detect)

$(SIMULATED_PFMX): $$(PFMX_OBJECTS) $(call objects,tests/perfmon2/example_host.c) $(SIMULATOR) \
		$(BUILD)/libpfmx.a
	@mkdir -p $(@D)
	$(LINK) -o $@ $^ $(SIMULATOR_LDFLAGS) $(call wrap,waitpid pfmx_host_detect)

check-doctor: $(SIMULATED_PFMX)

$(PERFMON2_EXAMPLES) $(EVERY_CALL): $(BUILD)/%: $(BUILD)/obj/%.o \
		$(call objects,examples/perfmon2/work.c) $(BUILD)/libpfmx.a
	@mkdir -p $(@D)
	$(LINK) -o $@ $^ -pthread

check-perfmon2: $(PERFMON2_TESTS) $(SIMULATED_EXAMPLES) $(PERFMON2_EXAMPLES) $(EVERY_CALL) \
		$(BUILD)/pfmx
	@set -e; for test in $(PERFMON2_TESTS); do echo $$test; $$test; done
	@$(if $(PERFMON2_TESTS),:,echo Skipped: the perfmon2 simulator needs 64-bit little-endian.)
	BUILD=$(abspath $(BUILD)) CAN_SIMULATE=$(CAN_SIMULATE) \
		$(PYTHON) -B tests/perfmon2/check_programs.py

CHECKS += check-perfmon2

endif
