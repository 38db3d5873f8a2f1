# Installation, the release tarball and the Debian package.

environment = $(foreach name,$(1),$(name)=$(call quote,$($(name))))
FILES_ENVIRONMENT = $(call environment,BUILD VERSION SONAME COMMANDS PERF_EVENT)
INSTALL_FILES = $(FILES_ENVIRONMENT) \
	$(call environment,DESTDIR LIBPFM_NAMES LIBPFM4_NAMES) \
	$(call environment,prefix bindir libdir includedir datadir mandir) packaging/files

install: all
	$(if $(filter yes,$(FREESTANDING)),\
		$(error A freestanding build is not installed; copy $(BUILD)/libpfmx.a and include/))
	$(if $(filter no,$(ELF)),$(error Only ELF systems can install; copy $(BUILD)/libpfmx.a and include/))
	@$(INSTALL_FILES) install

uninstall:
	@$(INSTALL_FILES) uninstall

DIST_NAME := pfmx-$(VERSION)
DIST_FILES := $(wildcard .ci .clang-format .clang-tidy .flake8 .gitignore *.md LICENSE Makefile \
	configure pyproject.toml setup.py docs events examples gen include packaging src tests)

# Equal sources give equal archives.
SOURCE_DATE_EPOCH ?= $(or $(shell git log -1 --format=%ct -- . 2>/dev/null), \
	$(shell date -r Makefile +%s))

# The tables are those of the default options, whatever this build's are.
dist: $(GENERATED)
	$(MAKE) BUILD=$(BUILD)/dist READY_TABLES=$(BUILD)/gen PMUS=all DESCRIPTIONS=yes UNCORE=yes \
		PERF_EVENT=yes $(BUILD)/dist/gen/tables.c
	rm -rf $(BUILD)/dist/$(DIST_NAME)
	mkdir $(BUILD)/dist/$(DIST_NAME)
	cp -R $(DIST_FILES) $(BUILD)/dist/$(DIST_NAME)
	cp -R $(BUILD)/dist/gen $(BUILD)/dist/$(DIST_NAME)/generated
	tar -C $(BUILD)/dist --exclude=__pycache__ --sort=name --owner=0 --group=0 --numeric-owner \
		--mode=u+w,go-w,a+rX --mtime=@$(strip $(SOURCE_DATE_EPOCH)) -I 'gzip -9n' \
		-cf $(BUILD)/$(DIST_NAME).tar.gz $(DIST_NAME)

deb: all
	$(FILES_ENVIRONMENT) $(call environment,CC) SOURCE_DATE_EPOCH=$(strip $(SOURCE_DATE_EPOCH)) \
		packaging/deb

.PHONY: install uninstall dist deb
