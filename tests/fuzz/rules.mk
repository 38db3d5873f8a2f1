# libFuzzer targets, under ASan and UBSan. make check-fuzz is a short seeded run of each;
# make -j5 fuzz runs each for FUZZ_SECONDS, on a corpus that it keeps. An input that breaks a
# target NAME is saved as $(FUZZ)/NAME-crash-*; pass it to $(FUZZ)/fuzz_NAME to try it again.

fuzz_PACKAGES := clang libclang-rt-dev

FUZZ := $(BUILD)/fuzz
FUZZ_TARGETS := $(patsubst tests/fuzz/fuzz_%.c,%,$(wildcard tests/fuzz/fuzz_*.c))
FUZZ_CFLAGS := -O1 -g -fsanitize=fuzzer-no-link,address,undefined -fno-sanitize-recover=all
FUZZ_RUNS ?= 20000
FUZZ_SECONDS ?= 600

fuzzers: deps-fuzz $(GENERATED)
	$(MAKE) BUILD=$(FUZZ) READY_TABLES=$(BUILD)/gen CC=clang CFLAGS='$(FUZZ_CFLAGS)' LDFLAGS= \
		PERFMON2=yes $(FUZZ_TARGETS:%=$(FUZZ)/fuzz_%)

$(FUZZ_TARGETS:%=$(BUILD)/fuzz_%): $(BUILD)/%: $(call objects,tests/fuzz/%.c tests/fuzz/fuzz.c \
		tests/support/untouched.c $(wildcard tests/requests/*.c)) $(BUILD)/libpfmx.a
	$(LINK) -fsanitize=fuzzer -o $@ $^

$(BUILD)/fuzz_libpfm4: $(BUILD)/libpfm4.a

run_fuzzer = $(FUZZ)/fuzz_$* -dict=tests/fuzz/events.dict -max_len=512 -len_control=0 -timeout=25 \
	-artifact_prefix=$(FUZZ)/$*- $(1) 2>$(FUZZ)/$*.log || { tail -n 60 $(FUZZ)/$*.log; exit 1; }; \
	echo "$*: $$(tail -n 1 $(FUZZ)/$*.log)"

check-fuzz: $(FUZZ_TARGETS:%=check-fuzz-%)
check-fuzz-%: fuzzers
	@$(call run_fuzzer,-seed=1 -runs=$(FUZZ_RUNS))

fuzz: $(FUZZ_TARGETS:%=fuzz-%)
fuzz-%: fuzzers
	@mkdir -p $(FUZZ)/corpus/$*
	@$(call run_fuzzer,-max_total_time=$(FUZZ_SECONDS) $(FUZZ)/corpus/$*)

.PHONY: fuzzers check-fuzz fuzz
