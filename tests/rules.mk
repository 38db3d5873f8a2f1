# Tests and linters. A folder of tests with special needs has a rules.mk of its own, which adds
# its phony targets to CHECKS and its Debian packages to PACKAGES.

SHARED ?= ../shared
PACKAGES := libcmocka-dev libpfm4 clang-format clang-tidy flake8 mypy gcovr
CHECKS := check-c check-python

# Each tests/DIR/test_NAME.c of these folders is a CMocka program, linked with the other C files
# of its folder and of tests/support. It may include the library's private headers.
C_TEST_FOLDERS := solver core plan decode find family export classic host
C_TESTS := $(patsubst %.c,$(BUILD)/%,$(sort $(wildcard $(C_TEST_FOLDERS:%=tests/%/test_*.c))))
test_support = $(call objects,$(foreach file,$(wildcard $(1)*.c tests/support/*.c),\
	$(if $(filter test_%,$(notdir $(file))),,$(file))))

TEST_OBJECTS := $(call objects,$(wildcard tests/*/*.c))
$(TEST_OBJECTS): private OWN_FLAGS = $(PRIVATE_CPPFLAGS) -Itests
$(TEST_OBJECTS): | $(GENERATED)

$(C_TESTS): $(BUILD)/%: $(BUILD)/obj/%.o $$(call test_support,$$(dir $$*)) $(BUILD)/libpfmx.a
	@mkdir -p $(@D)
	$(LINK) -o $@ $^ -lcmocka -pthread

check-c: $(C_TESTS)
	@set -e; for test in $^; do echo $$test; $$test; done

# The generator's tests, and those that run commands, examples and the manual.
check-python: all
	BUILD=$(abspath $(BUILD)) $(PYTHON) -B -m unittest discover -s tests -t . -p 'test_*.py'

include $(wildcard tests/*/rules.mk)

check: $(CHECKS)

deps:
	tests/install-packages $(sort $(PACKAGES))

# The slow checks install their own packages, which folder DIR lists in DIR_PACKAGES.
deps-%:
	tests/install-packages $($*_PACKAGES)

# Those of every check in one run of apt, after which the checks can run side by side.
deps-all:
	tests/install-packages $(sort $(foreach list,$(filter PACKAGES %_PACKAGES,$(.VARIABLES)),\
		$(if $(filter file,$(origin $(list))),$($(list)))))

coverage: $(GENERATED)
	$(MAKE) BUILD=$(BUILD)/coverage READY_TABLES=$(BUILD)/gen \
		CFLAGS='-O0 -g --coverage -fprofile-update=atomic' check
	gcovr --filter src/ --object-directory . --print-summary --fail-under-line 95 \
		--fail-under-branch 90 $(BUILD)/coverage

C_FILES = $(sort $(shell find src include examples tests -name '*.[ch]'))
TIDY_STAMPS = $(patsubst %.c,$(BUILD)/tidy/%.ok,$(filter %.c,$(C_FILES)))

# The analyzer takes nearly all of clang-tidy's time, in the functions whose paths it cannot
# exhaust. This bound on each is that of its shallow mode; its default is 225000.
ANALYZER_NODES ?= 75000

$(BUILD)/tidy/%.ok: %.c .clang-tidy $$(filter $$(PERCENT).h,$$(C_FILES)) | $(GENERATED)
	@mkdir -p $(@D)
	$(call step,TIDY,$<)clang-tidy --quiet $< -- -std=c11 $(WARNINGS) $(PUBLIC_CPPFLAGS) \
		$(PRIVATE_CPPFLAGS) -Itests $(PYTHON_CPPFLAGS) \
		-Xclang -analyzer-config -Xclang max-nodes=$(ANALYZER_NODES)
	@touch $@
PERCENT := %

lint: $(TIDY_STAMPS)
	clang-format --dry-run --Werror $(C_FILES)
	flake8 gen tests src/python examples setup.py
	mypy --strict --cache-dir $(BUILD)/mypy gen
	mypy --strict --cache-dir $(BUILD)/mypy src/python/pfmx $(wildcard examples/*.py)

.PHONY: check $(CHECKS) deps deps-all coverage lint
