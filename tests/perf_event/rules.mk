# The perf_event backend and the doctor: against the fake kernel of fake.c, and in a real one.

PFMX_OBJECTS := $(call objects,$(sort $(wildcard src/cmd/pfmx/*.c src/cmd/*.c)))

ifeq ($(PERF_EVENT),yes)

PERF_EVENT_TESTS := $(patsubst %.c,$(BUILD)/%,$(sort $(wildcard tests/perf_event/test_*.c)))
PERF_EVENT_EXAMPLES := $(patsubst %.c,$(BUILD)/%,$(sort $(wildcard examples/perf_event/*.c)))
FAKED_PFMX := $(BUILD)/tests/perf_event/pfmx
FAKED_EXAMPLES := $(BUILD)/tests/perf_event/topdown $(BUILD)/tests/perf_event/bandwidth

FAKE_KERNEL := $(call objects,tests/perf_event/fake.c tests/perf_event/machines.c)
# _FILE_OFFSET_BITS=64 and _FORTIFY_SOURCE give three of the calls other names.
FAKE_LDFLAGS := $(foreach name,syscall ioctl read __read_chk close open open64 scandir scandir64 \
	sleep sched_getcpu sched_getaffinity pfmx_cpu_read,-Wl,--wrap=$(name)) \
	$(foreach name,open scandir,-Wl,--defsym=__wrap_$(name)64=__wrap_$(name)) \
	-Wl,--defsym=__wrap___read_chk=__wrap_read

$(PERF_EVENT_TESTS): $(BUILD)/%: $(BUILD)/obj/%.o $(FAKE_KERNEL) $(BUILD)/libpfmx.a \
		$(call objects,tests/perf_event/requests.c tests/support/expect.c \
			tests/support/untouched.c)
	@mkdir -p $(@D)
	$(LINK) -o $@ $(filter %.o,$^) $(BUILD)/libpfmx.a $(FAKE_LDFLAGS) -lcmocka

$(FAKED_PFMX): $(PFMX_OBJECTS) $(call objects,tests/perf_event/chosen_machine.c) $(FAKE_KERNEL) \
		$(BUILD)/libpfmx.a
	@mkdir -p $(@D)
	$(LINK) -o $@ $^ $(FAKE_LDFLAGS)

$(FAKED_EXAMPLES): $(BUILD)/tests/%: $(BUILD)/obj/examples/%.o \
		$(call objects,tests/perf_event/chosen_machine.c) $(FAKE_KERNEL) $(BUILD)/libpfmx.a
	@mkdir -p $(@D)
	$(LINK) -o $@ $^ $(FAKE_LDFLAGS)

$(BUILD)/tests/perf_event/bench: $(call objects,tests/perf_event/bench.c tests/bench/measure.c) \
		$(FAKE_KERNEL) $(BUILD)/libpfmx.a
	@mkdir -p $(@D)
	$(LINK) -o $@ $^ $(FAKE_LDFLAGS)

$(BUILD)/obj/tests/perf_event/bench.o: private OWN_FLAGS = -Itests

bench-attr: $(BUILD)/tests/perf_event/bench
	@$<

bench-programs: $(BUILD)/tests/perf_event/bench
bench: $(if $(PARTS),$(if $(filter attr,$(PARTS)),bench-attr),bench-attr)

$(PERF_EVENT_EXAMPLES) $(BUILD)/tests/perf_event/vm/init: $(BUILD)/%: $(BUILD)/obj/%.o \
		$(BUILD)/libpfmx.a
	@mkdir -p $(@D)
	$(LINK) -o $@ $^ -pthread

$(BUILD)/obj/tests/perf_event/vm/init.o: private OWN_FLAGS = -Itests

check-perf-event: $(PERF_EVENT_TESTS)
	@set -e; for test in $^; do echo $$test; $$test; done

check-doctor: $(PERF_EVENT_EXAMPLES) $(FAKED_PFMX) $(FAKED_EXAMPLES)

CHECKS += check-perf-event

VERIFY_LOOPS := $(BUILD)/tests/perf_event/loops
SCRIPTED_PFMX := $(BUILD)/tests/perf_event/scripted_pfmx

$(SCRIPTED_PFMX): $(PFMX_OBJECTS) $(call objects,tests/perf_event/scripted_machine.c) \
		$(FAKE_KERNEL) $(BUILD)/libpfmx.a
	@mkdir -p $(@D)
	$(LINK) -o $@ $^ $(FAKE_LDFLAGS) \
		$(foreach name,run_steady_loop run_erratic_loop run_sweep sched_setaffinity,-Wl,--wrap=$(name))

$(VERIFY_LOOPS): $(call objects,tests/perf_event/loops.c src/cmd/pfmx/verify_loops.c)
	@mkdir -p $(@D)
	$(LINK) -o $@ $^

check-verify: $(SCRIPTED_PFMX) $(VERIFY_LOOPS)

# The command with one wrong code in its tables: Arm's INST_RETIRED becomes a code that is not used.
$(BUILD)/planted/tables.c: $(TABLE_INPUTS) $(SETTINGS)
	rm -rf $(@D) && mkdir -p $(@D) && cp -R events $(@D)
	sed -i 's/^\(INST_RETIRED = { code = \)0x08/\10xfe/' $(@D)/events/arm/*.toml
	$(PYTHON) -B -m gen $(@D)/events $(@D) $(GEN_OPTIONS)

$(BUILD)/planted_pfmx: $(BUILD)/planted/tables.c $(PFMX_OBJECTS) $(BUILD)/libpfmx.a
	$(LINK) $(PUBLIC_CPPFLAGS) $(PRIVATE_CPPFLAGS) -o $@ $^

# The machine's own programs are static; Debian's PAPI loads the drop-in.
$(BUILD)/libpfm.so.4: private LINKER = $(CC) $(CFLAGS) $(filter-out -static,$(LDFLAGS))

$(BUILD)/initrd: $(BUILD)/tests/perf_event/vm/init $(PERF_EVENT_EXAMPLES) $(BUILD)/pfmx \
		$(BUILD)/planted_pfmx $(BUILD)/libpfm.so.4
	rm -rf $@.d
	cp -R $(BUILD)/papi $@.d
	cp $(filter-out %.so.4,$^) $@.d
	cp $(BUILD)/libpfm.so.4 $@.d/lib
	cd $@.d && find * | cpio --quiet -o -H newc >../$(@F)

endif

check-doctor: $(BUILD)/pfmx
	BUILD=$(abspath $(BUILD)) PERFMON2=$(PERFMON2) PERF_EVENT=$(PERF_EVENT) \
		CAN_SIMULATE=$(CAN_SIMULATE) $(PYTHON) -B tests/perf_event/check_doctor.py

check-verify: $(BUILD)/pfmx
	BUILD=$(abspath $(BUILD)) PERF_EVENT=$(PERF_EVENT) $(PYTHON) -B tests/perf_event/check_verify.py

# perf, and not pfmx, says whether there are counters: a fault of pfmx must not skip its own check.
check-hardware: $(BUILD)/pfmx
	@if [ $(PERF_EVENT) != yes ]; then \
		echo 'Skipped pfmx verify: this build has no perf_event backend.'; \
	elif LC_ALL=C perf stat -x, -e instructions true 2>&1 | grep -q '^[1-9].*instructions'; then \
		$(BUILD)/pfmx verify; \
	else \
		echo 'Skipped pfmx verify: "perf stat -e instructions true" counts nothing here.'; \
	fi

PACKAGES += linux-perf valgrind
CHECKS += check-doctor check-verify check-hardware

check-no-backends: $(GENERATED)
	$(MAKE) BUILD=$(BUILD)/no-backends READY_TABLES=$(BUILD)/gen CFLAGS=-O2 PERFMON2=no \
		PERF_EVENT=no check

VM := $(BUILD)/vm
VM_KERNEL ?= $(VM)/kernel
VM_PACKAGES := qemu-system-arm gcc-aarch64-linux-gnu libc6-dev-arm64-cross cpio
BOOT = tests/perf_event/vm/boot $(VM_KERNEL) $(VM)/initrd

$(VM)/kernel $(VM)/papi &:
	tests/perf_event/vm/fetch $(VM)

vm-packages:
	tests/install-packages $(VM_PACKAGES)

vm-initrd: vm-packages $(VM)/papi
	$(MAKE) BUILD=$(VM) CC=aarch64-linux-gnu-gcc AR=aarch64-linux-gnu-ar CFLAGS=-O1 CPPFLAGS= \
		LDFLAGS=-static PERF_EVENT=yes PMUS=arm_n1,arm_ac53,arm_pmuv3 $(VM)/initrd

check-vm: vm-initrd $(VM_KERNEL)
	$(BOOT) neoverse-n1 arm_n1
	$(BOOT) cortex-a53 arm_ac53
	$(BOOT) neoverse-n1,pmu=off none

.PHONY: bench-attr check-no-backends check-vm vm-packages vm-initrd
