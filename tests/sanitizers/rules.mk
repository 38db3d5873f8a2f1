# `make check` again under the sanitizers, each in a build folder of its own.

SANITIZE_asan := -fsanitize=address,undefined -fno-sanitize-recover=all
SANITIZE_tsan := -fsanitize=thread
GOAL_asan := check
GOAL_tsan := check-threads

check-sanitizers: check-asan check-tsan

# A finding must not exit with 1, which tests take for a refusal.
check-asan check-tsan: check-%: $(GENERATED)
	ASAN_OPTIONS=exitcode=66 UBSAN_OPTIONS=exitcode=66:print_stacktrace=1 \
		$(MAKE) BUILD=$(BUILD)/$* READY_TABLES=$(BUILD)/gen CFLAGS='-O1 -g1 $(SANITIZE_$*)' $(GOAL_$*)

# The library starts no thread, so only a test with threads or signals of its own can race.
THREADED_TESTS := $(filter $(C_TESTS) $(if $(PFM4_LIBRARIES),$(PFM4_TESTS)),$(patsubst %.c,$(BUILD)/%,\
	$(shell grep -lE '<(pthread|threads|signal)\.h>' tests/*/test_*.c)))

check-threads: $(THREADED_TESTS) $(filter check-perfmon2 check-perf-event check-doctor,$(CHECKS))
	@set -e; for test in $(THREADED_TESTS); do echo $$test; $$test; done

.PHONY: check-sanitizers check-asan check-tsan check-threads
