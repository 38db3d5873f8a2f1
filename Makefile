# Everything is built under $(BUILD). packaging/rules.mk installs and packages; tests/rules.mk has
# the checks, the linters and the benchmark.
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

quote = '$(subst ','\'',$(1))'
objects = $(patsubst %.c,$(BUILD)/obj/%.o,$(1))

# The engine and the tools on it are freestanding.
ENGINE := base solver family core plan decode find export
ENGINE_OBJECTS := $(call objects,$(sort $(wildcard $(ENGINE:%=src/%/*.c)))) \
	$(BUILD)/obj/tables.o
LIB_OBJECTS := $(ENGINE_OBJECTS) $(call objects,$(sort $(wildcard src/host/*.c src/classic/*.c \
	$(if $(filter yes,$(PERFMON2)),src/os/perfmon2/*.c) \
	$(if $(filter yes,$(PERF_EVENT)),src/os/perf_event/*.c))))

# Each folder of src/cmd is a command; the files beside the folders serve them all.
COMMANDS := $(patsubst src/cmd/%/,$(BUILD)/%,$(wildcard src/cmd/*/))

all: $(BUILD)/libpfmx.a $(if $(filter no,$(ELF)),,$(BUILD)/libpfmx.so $(COMMANDS))

# This file changes only when a setting does, and then everything is rebuilt.
SETTINGS := $(BUILD)/settings
GEN_OPTIONS := --pmus $(PMUS) $(if $(filter no,$(DESCRIPTIONS)),--without-descriptions)
SETTINGS_TEXT := $(call quote,$(COMPILE) $(LIB_CFLAGS) $(LDFLAGS) $(GEN_OPTIONS))
$(SETTINGS): FORCE
	@mkdir -p $(@D)
	@echo $(SETTINGS_TEXT) | cmp -s - $@ || echo $(SETTINGS_TEXT) >$@

# A release ships its tables in $(READY_TABLES), and so builds without Python. They serve only if
# their checksum says that they came from these same files and options.
READY_TABLES ?= generated
TABLE_INPUTS := $(sort $(wildcard gen/*.py events/*/*.toml))
GENERATED := $(BUILD)/gen/tables.c $(BUILD)/gen/generated.h

# The folders are listed so that removing a table counts as a change.
$(GENERATED) &: $(TABLE_INPUTS) $(wildcard events/*/) $(SETTINGS)
	@mkdir -p $(BUILD)/gen
	@{ echo $(GEN_OPTIONS); cksum $(TABLE_INPUTS); } | cksum >$(BUILD)/gen/checksum
	if cmp -s $(BUILD)/gen/checksum $(READY_TABLES)/checksum; \
	then cp $(addprefix $(READY_TABLES)/,$(notdir $(GENERATED))) $(BUILD)/gen; \
	else $(PYTHON) -B -m gen events $(BUILD)/gen $(GEN_OPTIONS); fi

$(LIB_OBJECTS): private OWN_FLAGS = $(PRIVATE_CPPFLAGS) $(LIB_CFLAGS)
$(LIB_OBJECTS): | $(GENERATED)

$(BUILD)/obj/%.o: %.c $(SETTINGS)
	@mkdir -p $(@D)
	$(COMPILE) -c $< -o $@

$(BUILD)/obj/tables.o: $(BUILD)/gen/tables.c
	@mkdir -p $(@D)
	$(COMPILE) -c $< -o $@

# Old makefiles unpack the archive among their own objects, so each member gets a unique name.
member = $(BUILD)/members/pfmx_$(subst /,_,$(patsubst src/%,%,$(1:$(BUILD)/obj/%=%)))
$(BUILD)/libpfmx.a: $(LIB_OBJECTS)
	@rm -rf $@ $(BUILD)/members && mkdir $(BUILD)/members \
		$(foreach object,$^,&& cp $(object) $(call member,$(object)))
	$(AR) qcs $@ $(foreach object,$^,$(call member,$(object)))

LINK_SHARED = $(LINK) -shared -Wl,-soname,$(@F) -Wl,--version-script=src/libpfmx.map \
	-Wl,-Bsymbolic-functions -o $@ $(filter %.o,$^)

# Link-time optimisation would lose this file's symbol versions.
BESIDE_LIBPFM4 := $(call objects,src/beside_libpfm4.c)
$(BESIDE_LIBPFM4): private override CFLAGS += -fPIC -fno-lto

$(BUILD)/$(SONAME): $(LIB_OBJECTS) $(BESIDE_LIBPFM4) src/libpfmx.map
	$(LINK_SHARED) -ldl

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

include packaging/rules.mk
include tests/rules.mk
-include $(shell find $(BUILD)/obj -name '*.d' 2>/dev/null)

.PHONY: all demo clean distclean FORCE
.DELETE_ON_ERROR:
