# "make python" leaves the package in $(BUILD)/python. setup.py builds the extension with this too.

PYTHON_PACKAGE := $(BUILD)/python/pfmx
PYTHON_EXTENSION := $(PYTHON_PACKAGE)/_native.abi3.so
PYTHON_CPPFLAGS = -Isrc -isystem $(call quote,$(shell $(PYTHON) -c \
	'import sysconfig; print(sysconfig.get_path("include"))'))

# What the package shares with the commands. The linker drops the parts that print.
PYTHON_SHARED := advice choice event_list input json printable request settings target_options \
	text unit_options values pfmx/cautions pfmx/decoded pfmx/lineup pfmx/result pfmx/runs
PYTHON_OBJECTS := $(patsubst %.c,$(BUILD)/obj/pic/%.o,\
	$(wildcard src/python/native/*.c) $(PYTHON_SHARED:%=src/cmd/%.c))

$(PYTHON_OBJECTS): private OWN_FLAGS = $(PYTHON_CPPFLAGS) $(LIB_CFLAGS)
$(PYTHON_OBJECTS): $(BUILD)/obj/pic/%.o: %.c $(SETTINGS)
	@mkdir -p $(@D)
	$(COMPILE) -c $< -o $@

$(PYTHON_EXTENSION): $(PYTHON_OBJECTS) $(BUILD)/libpfmx.a
	@mkdir -p $(@D)
	$(LINK) -shared -Wl,--exclude-libs,ALL -Wl,--gc-sections -o $@ $^

PYTHON_FILES := $(patsubst src/%,$(BUILD)/%,$(wildcard src/python/pfmx/*.py* src/python/pfmx/py.*))
$(PYTHON_FILES): $(BUILD)/%: src/%
	@mkdir -p $(@D)
	@cp $< $@

python: $(PYTHON_EXTENSION) $(PYTHON_FILES)

.PHONY: python
