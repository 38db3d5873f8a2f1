# Everything is built under $(BUILD). packaging/rules.mk installs and packages; tests/rules.mk has
# the checks, the linters and the benchmark.
BUILD ?= build
CONFIG := config.mk

# Make cannot name a file with a space, and the shell would read the other signs.
BAD_SIGNS := ' " ` \ $$ \# ; : , & | < > ( ) [ ] { } * ? % =
ifneq ($(words [$(BUILD)] $(BUILD))$(strip $(foreach sign,$(BAD_SIGNS),$(findstring $(sign),$(BUILD)))),2)
$(error BUILD='$(BUILD)': name one folder, without spaces or any of $(BAD_SIGNS). \
	To build in such a folder, name a symbolic link to it)
endif

# A step prints one short line. V=1 prints the commands instead, and make -s neither.
VERBOSE := $(filter 1,$(V))
SHOWS_STEPS := $(if $(VERBOSE)$(findstring s,$(firstword -$(MAKEFLAGS))),,yes)
step_line = $()  $(1) $(2)
step = $(if $(SHOWS_STEPS),$(info $(call step_line,$(1),$(or $(2),$@))))
ifndef VERBOSE
.SILENT:
MAKEFLAGS += --no-print-directory
endif

all:

ifneq ($(filter-out clean distclean deps,$(or $(MAKECMDGOALS),all)),)
include $(CONFIG)
endif

config.mk:
	./configure

VERSION := $(shell sed -n 's/^.define PFMX_VERSION "\(.*\)"/\1/p' include/perfmon/pfmx.h)
SONAME := libpfmx.so.1

WARNINGS := -Wall -Wextra -Wshadow -Wstrict-prototypes -Wmissing-prototypes
PUBLIC_CPPFLAGS := -Iinclude -DPFMX_WITH_PERFMON2=$(if $(filter yes,$(PERFMON2)),1,0) \
	-DPFMX_WITH_PERF_EVENT=$(if $(filter yes,$(PERF_EVENT)),1,0)
PRIVATE_CPPFLAGS := -Isrc -I$(BUILD)/gen
# Packing neighbouring stores into vectors costs more than it saves where results are filled in.
LIB_CFLAGS := -fPIC -fvisibility=hidden -fno-semantic-interposition -fno-tree-slp-vectorize \
	-ffunction-sections -fdata-sections
COMPILER = $(CC) -std=c11 $(WARNINGS) $(PUBLIC_CPPFLAGS) $(OWN_FLAGS) $(CPPFLAGS) $(CFLAGS) -MMD -MP
LINKER = $(CC) $(CFLAGS) $(LDFLAGS)
COMPILE = $(call step,CC ,$<)$(COMPILER)
LINK = $(call step,LD )$(LINKER)

quote = '$(subst ','\'',$(1))'
objects = $(patsubst %.c,$(BUILD)/obj/%.o,$(1))

# The engine and the tools on it are freestanding. In this order a first call touches few pages.
ENGINE := base solver family core plan decode find export
ENGINE_OBJECTS := $(call objects,$(foreach folder,$(ENGINE),$(sort $(wildcard src/$(folder)/*.c)))) \
	$(BUILD)/obj/tables.o
SHARED_NAMES := $(call objects,src/classic/shared_names.c)
LIBPFM_OBJECTS := $(ENGINE_OBJECTS) $(call objects,$(sort $(wildcard src/*.c src/host/*.c \
	src/classic/*.c $(if $(filter yes,$(PERFMON2)),src/os/perfmon2/*.c) \
	$(if $(filter yes,$(PERF_EVENT)),src/os/perf_event/*.c))))
LIB_OBJECTS := $(filter-out $(SHARED_NAMES),$(LIBPFM_OBJECTS))

# The drop-in for libpfm4 needs Linux's headers, as the perf_event backend does.
PFM4_OWN_OBJECTS := $(call objects,$(sort $(wildcard src/pfm4/*.c))) $(BUILD)/obj/pfm4_tables.o
PFM4_OBJECTS := $(PFM4_OWN_OBJECTS) $(ENGINE_OBJECTS) $(call objects,$(sort $(wildcard src/host/*.c)))
PFM4_LIBRARIES := $(if $(filter yes,$(PERF_EVENT)),$(BUILD)/libpfm4.a \
	$(if $(filter no,$(ELF)),,$(BUILD)/libpfm.so.4))

# Each folder of src/cmd is a command; the files beside the folders serve them all.
COMMANDS := $(patsubst src/cmd/%/,$(BUILD)/%,$(wildcard src/cmd/*/))
EXAMPLES := $(patsubst %.c,$(BUILD)/%,$(wildcard examples/*.c))

ifeq ($(FREESTANDING),yes)
# Some compilers protect the stack by default, which takes a C library.
LIB_CFLAGS := -ffreestanding -nostdinc -Isrc/freestanding \
	-isystem $(call quote,$(shell $(CC) $(CPPFLAGS) $(CFLAGS) -print-file-name=include)) \
	-fno-stack-protector -ffunction-sections -fdata-sections
# Of the tools it has only listing and editing: the others need more stack than a kernel has.
LIB_OBJECTS := $(filter-out $(call objects,src/plan/%.c src/decode/%.c src/export/%.c src/find/%.c),\
	$(ENGINE_OBJECTS)) $(call objects,src/find/browse.c src/find/events.c)
all: $(BUILD)/libpfmx.a
else
all: $(BUILD)/libpfmx.a $(BUILD)/libpfm.a $(PFM4_LIBRARIES) \
	$(if $(filter no,$(ELF)),,$(BUILD)/libpfmx.so $(BUILD)/libpfm.so.3 $(COMMANDS) $(EXAMPLES))
endif

# This file changes only when a setting does, and then everything is rebuilt.
SETTINGS := $(BUILD)/settings
GEN_OPTIONS := --pmus $(PMUS) $(if $(filter no,$(DESCRIPTIONS)),--without-descriptions) \
	$(if $(filter no,$(UNCORE)),--without-uncore)
SETTINGS_TEXT := $(call quote,$(COMPILER) $(LIB_CFLAGS) $(LDFLAGS))
$(SETTINGS): FORCE
	@mkdir -p $(@D)
	@echo $(SETTINGS_TEXT) | cmp -s - $@ || echo $(SETTINGS_TEXT) >$@

# A release ships its tables in $(READY_TABLES), and so builds without Python. They serve only if
# their checksum says that they came from these same files and options.
READY_TABLES ?= generated
TABLE_INPUTS := $(sort $(wildcard gen/*.py events/*/*.toml))
DROP_IN_NAMES := pfm4_tables.c pfm4_generated.h
GENERATED_NAMES := tables.c generated.h $(if $(PFM4_LIBRARIES),$(DROP_IN_NAMES))
GENERATED := $(GENERATED_NAMES:%=$(BUILD)/gen/%)

# Contents decide whether to generate, and not dates. A file that comes out the same keeps its date,
# so that what includes it is not compiled again. The checksum is written last.
$(GENERATED): $(BUILD)/gen/checksum ; @:
$(BUILD)/gen/checksum: FORCE
	@set -e; tables=$(@D)/new; \
	sum=$$({ echo $(GEN_OPTIONS); cksum $(TABLE_INPUTS); } | cksum); \
	are_in() { echo "$$sum" | cmp -s - "$$1/checksum" && (cd "$$1" && ls $(GENERATED_NAMES)); }; \
	if are_in $(@D) >/dev/null 2>&1; then exit; fi; \
	rm -rf $@ $$tables $(if $(PFM4_LIBRARIES),,$(DROP_IN_NAMES:%=$(@D)/%)); mkdir -p $(@D); \
	if are_in $(READY_TABLES) >/dev/null 2>&1; then tables=$(READY_TABLES); else \
		$(if $(SHOWS_STEPS),echo '$(call step_line,GEN,$(@D))';) \
		($(if $(VERBOSE),set -x;) $(PYTHON) -B -m gen events $$tables $(GEN_OPTIONS) \
			$(if $(PFM4_LIBRARIES),,--without-drop-in)); \
	fi; \
	for file in $$tables/*.[ch]; do cmp -s $$file $(@D)/$${file##*/} || cp $$file $(@D); done; \
	rm -rf $(@D)/new; echo "$$sum" >$@

$(LIBPFM_OBJECTS) $(PFM4_OWN_OBJECTS): private OWN_FLAGS = $(PRIVATE_CPPFLAGS) $(LIB_CFLAGS)
$(LIBPFM_OBJECTS) $(PFM4_OWN_OBJECTS): | $(GENERATED)
ifeq ($(FREESTANDING),yes)
$(LIB_OBJECTS): private OWN_FLAGS += -Wframe-larger-than=2048
endif

$(BUILD)/obj/%.o: %.c $(SETTINGS)
	@mkdir -p $(@D)
	$(COMPILE) -c $< -o $@

$(BUILD)/obj/tables.o $(BUILD)/obj/pfm4_tables.o: $(BUILD)/obj/%.o: $(BUILD)/gen/%.c
	@mkdir -p $(@D)
	$(COMPILE) -c $< -o $@

# Old makefiles unpack the archive among their own objects, so each member gets a unique name.
MEMBERS = $(BUILD)/members/$(@F)
member = $(MEMBERS)/pfmx_$(subst /,_,$(patsubst src/%,%,$(1:$(BUILD)/obj/%=%)))
$(BUILD)/libpfmx.a: $(LIB_OBJECTS)
$(BUILD)/libpfm.a: $(LIBPFM_OBJECTS)
$(BUILD)/libpfm4.a: $(PFM4_OBJECTS)
$(BUILD)/libpfmx.a $(BUILD)/libpfm.a $(BUILD)/libpfm4.a:
	@rm -f $@ && mkdir -p $(MEMBERS) $(foreach object,$?,&& cp $(object) $(call member,$(object)))
	$(call step,AR )$(AR) qcs $@ $(foreach object,$^,$(call member,$(object)))

$(BUILD)/$(SONAME): $(LIB_OBJECTS) src/libpfmx.map
$(BUILD)/libpfm.so.3: $(LIBPFM_OBJECTS) src/libpfm3.map
$(BUILD)/libpfm.so.4: $(PFM4_OBJECTS) src/libpfm4.map
$(BUILD)/$(SONAME) $(BUILD)/libpfm.so.3 $(BUILD)/libpfm.so.4:
	$(LINK) -shared -Wl,-soname,$(@F) -Wl,--version-script=$(filter %.map,$^) \
		-Wl,-Bsymbolic-functions -Wl,--gc-sections -o $@ $(filter %.o,$^)

$(BUILD)/libpfmx.so: $(BUILD)/$(SONAME)
	ln -sf $(SONAME) $@

.SECONDEXPANSION:
$(COMMANDS): $(BUILD)/%: $$(call objects,$$(sort $$(wildcard src/cmd/$$*/*.c src/cmd/*.c))) \
		$(BUILD)/libpfmx.a
	$(LINK) -o $@ $^

$(EXAMPLES): $(BUILD)/%: $(BUILD)/obj/%.o $(BUILD)/libpfmx.a
	@mkdir -p $(@D)
	$(LINK) -o $@ $^

demo: all
	@examples/demo $(BUILD)/pfmx

clean:
	rm -rf $(BUILD)

distclean: clean
	rm -f config.mk

include src/python/rules.mk
include packaging/rules.mk
include tests/rules.mk
-include $(shell find $(BUILD)/obj -name '*.d' 2>/dev/null)

.PHONY: all demo clean distclean FORCE
.DELETE_ON_ERROR:
