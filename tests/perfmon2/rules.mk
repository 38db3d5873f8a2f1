# The perfmon2 shim against the simulated kernel of sim/, which has the 64-bit layouts only.

PACKAGES += strace

ifeq ($(PERFMON2),yes)

PERFMON2_TESTS := $(patsubst %.c,$(BUILD)/%,$(sort $(wildcard tests/perfmon2/test_*.c)))
PERFMON2_EXAMPLE_NAMES := $(filter-out work,$(basename $(notdir $(wildcard examples/perfmon2/*.c))))
PERFMON2_EXAMPLES := $(PERFMON2_EXAMPLE_NAMES:%=$(BUILD)/examples/perfmon2/%)
SIMULATED_EXAMPLES := $(PERFMON2_EXAMPLE_NAMES:%=$(BUILD)/tests/perfmon2/examples/%)
EVERY_CALL := $(BUILD)/tests/perfmon2/every_call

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

$(PERFMON2_EXAMPLES) $(EVERY_CALL): $(BUILD)/%: $(BUILD)/obj/%.o \
		$(call objects,examples/perfmon2/work.c) $(BUILD)/libpfmx.a
	@mkdir -p $(@D)
	$(LINK) -o $@ $^ -pthread

check-perfmon2: $(PERFMON2_TESTS) $(SIMULATED_EXAMPLES) $(PERFMON2_EXAMPLES) $(EVERY_CALL) \
		$(BUILD)/pfmx
	@set -e; for test in $(PERFMON2_TESTS); do echo $$test; $$test; done
	BUILD=$(abspath $(BUILD)) $(PYTHON) -B tests/perfmon2/check_programs.py

CHECKS += check-perfmon2

endif
