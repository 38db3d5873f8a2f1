# Everything is built under $(BUILD). tests/rules.mk has the checks, the linters and the benchmark.
BUILD ?= build

all:

ifneq ($(filter-out clean distclean deps,$(or $(MAKECMDGOALS),all)),)
include config.mk
endif

config.mk:
	./configure

VERSION := $(shell sed -n 's/^.define PFMX_VERSION "\(.*\)"/\1/p' include/perfmon/pfmx.h)
SONAME := libpfmx.so.0

WARNINGS := -Wall -Wextra -Wshadow -Wstrict-prototypes -Wmissing-prototypes
PUBLIC_CPPFLAGS := -Iinclude -DPFMX_WITH_PERFMON2=$(if $(filter yes,$(PERFMON2)),1,0) \
	-DPFMX_WITH_PERF_EVENT=$(if $(filter yes,$(PERF_EVENT)),1,0)
PRIVATE_CPPFLAGS := -Isrc -I$(BUILD)/gen
LIB_CFLAGS := -fPIC -fvisibility=hidden -fno-semantic-interposition -ffunction-sections -fdata-sections
COMPILE = $(CC) -std=c11 $(WARNINGS) $(PUBLIC_CPPFLAGS) $(OWN_FLAGS) $(CPPFLAGS) $(CFLAGS) -MMD -MP
LINK = $(CC) $(CFLAGS) $(LDFLAGS)

objects = $(patsubst %.c,$(BUILD)/obj/%.o,$(1))

ENGINE_OBJECTS := $(call objects,$(sort $(wildcard src/core/*.c src/family/*.c))) \
	$(BUILD)/obj/tables.o
LIB_OBJECTS := $(ENGINE_OBJECTS) $(call objects,$(sort $(wildcard src/host/*.c src/classic/*.c \
	$(if $(filter yes,$(PERFMON2)),src/os/perfmon2/*.c) \
	$(if $(filter yes,$(PERF_EVENT)),src/os/perf_event/*.c))))

# Each folder of src/cmd is a command; the files beside the folders serve them all.
COMMANDS := $(patsubst src/cmd/%/,$(BUILD)/%,$(wildcard src/cmd/*/))

all: $(BUILD)/libpfmx.a $(BUILD)/libpfmx.so $(COMMANDS)

# This file changes only when a setting does, and then everything is rebuilt.
SETTINGS := $(BUILD)/settings
GEN_OPTIONS := --pmus $(PMUS) $(if $(filter no,$(DESCRIPTIONS)),--without-descriptions)
SETTINGS_TEXT := $(subst ','\'',$(COMPILE) $(LIB_CFLAGS) $(LDFLAGS) $(GEN_OPTIONS))
$(SETTINGS): FORCE
	@mkdir -p $(@D)
	@echo '$(SETTINGS_TEXT)' | cmp -s - $@ || echo '$(SETTINGS_TEXT)' >$@

# The folders are listed so that removing a table counts as a change.
GENERATED := $(BUILD)/gen/tables.c $(BUILD)/gen/generated.h
$(GENERATED) &: $(wildcard gen/*.py events/*/ events/*/*.toml) $(SETTINGS)
	$(PYTHON) -B -m gen events $(BUILD)/gen $(GEN_OPTIONS)

$(LIB_OBJECTS): private OWN_FLAGS = $(PRIVATE_CPPFLAGS) $(LIB_CFLAGS)
$(LIB_OBJECTS): | $(GENERATED)

$(BUILD)/obj/%.o: %.c $(SETTINGS)
	@mkdir -p $(@D)
	$(COMPILE) -c $< -o $@

$(BUILD)/obj/tables.o: $(BUILD)/gen/tables.c
	@mkdir -p $(@D)
	$(COMPILE) -c $< -o $@

$(BUILD)/libpfmx.a: $(LIB_OBJECTS)
	rm -f $@
	$(AR) qcs $@ $^

$(BUILD)/$(SONAME): $(LIB_OBJECTS) src/libpfmx.map
	$(LINK) -shared -Wl,-soname,$(SONAME) -Wl,--version-script=src/libpfmx.map \
		-Wl,-Bsymbolic-functions -o $@ $(LIB_OBJECTS)

$(BUILD)/libpfmx.so: $(BUILD)/$(SONAME)
	ln -sf $(SONAME) $@

.SECONDEXPANSION:
$(COMMANDS): $(BUILD)/%: $$(call objects,$$(sort $$(wildcard src/cmd/$$*/*.c src/cmd/*.c))) \
		$(BUILD)/libpfmx.a
	$(LINK) -o $@ $^

demo: all
	$(BUILD)/pfmx encode --pmu skl cycles instructions L2_RQSTS.MISS

clean:
	rm -rf $(BUILD)

distclean: clean
	rm -f config.mk

include tests/rules.mk
-include $(shell find $(BUILD)/obj -name '*.d' 2>/dev/null)

.PHONY: all demo clean distclean FORCE
.DELETE_ON_ERROR:
