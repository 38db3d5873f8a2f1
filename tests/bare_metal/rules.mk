# make check-bare-metal links images with the freestanding archive; check.py boots them in QEMU.

bare-metal_PACKAGES := qemu-system-arm qemu-system-misc qemu-system-ppc gcc-aarch64-linux-gnu \
	gcc-riscv64-linux-gnu gcc-powerpc64le-linux-gnu

METAL := $(BUILD)/bare-metal
METAL_MACHINES := aarch64 riscv64 ppc64
METAL_PMUS := arm_n1,arm_a64fx,riscv_qemu,power8,power9,power10
METAL_OPTIONS := --without-descriptions --without-uncore
METAL_EXAMPLE := examples/bare_metal

# As in a kernel, the code has a fixed address and no floating-point or vector registers.
metal_cflags = -O1 -Werror -fno-pie $($(1)_CFLAGS)

aarch64_HOST := aarch64-linux-gnu
aarch64_CFLAGS := -mgeneral-regs-only -mstrict-align
aarch64_ADDRESS := 0x40080000
aarch64_SOURCES := $(METAL_EXAMPLE)/start.S $(METAL_EXAMPLE)/pmu.c

riscv64_HOST := riscv64-linux-gnu
riscv64_CFLAGS := -march=rv64imac_zicsr -mabi=lp64 -mcmodel=medany
riscv64_ADDRESS := 0x80000000
riscv64_SOURCES := tests/bare_metal/by_address.c

ppc64_HOST := powerpc64le-linux-gnu
ppc64_CFLAGS := -mbig-endian -mabi=elfv2 -msoft-float -mno-altivec -mno-vsx
ppc64_ADDRESS := 0
ppc64_SOURCES := tests/bare_metal/by_address.c
ppc64_FINISH = && $(ppc64_HOST)-objcopy -O binary $@

# The tables are generated once, for all machines.
metal-tables:
	$(MAKE) BUILD=$(METAL) PMUS=$(METAL_PMUS) DESCRIPTIONS=no UNCORE=no $(METAL)/gen/tables.c

# Each archive is built as a user would, in a source folder of its own.
$(METAL)/%/build/libpfmx.a: deps-bare-metal metal-tables
	mkdir -p $(METAL)/$*
	ln -sf $(abspath Makefile configure events examples gen include packaging src tests) $(METAL)/$*
	cd $(METAL)/$* && CC= AR= ./configure --freestanding --host=$($*_HOST) $(METAL_OPTIONS) \
		--with-pmus=$(METAL_PMUS) CFLAGS='$(call metal_cflags,$*)' CPPFLAGS= LDFLAGS=
	$(MAKE) -C $(METAL)/$* BUILD=build READY_TABLES=../gen
$(METAL)/%/build/libpfmx.a: private MAKEOVERRIDES :=

# The same tables, with one wrong bit for each machine.
$(METAL)/planted/tables.c: tests/bare_metal/plant.sed $(TABLE_INPUTS)
	rm -rf $(@D) && mkdir -p $(@D) && cp -R events $(@D)
	sed -i -f $< $(addprefix $(@D)/events/,arm/arm_a64fx.toml riscv/riscv_qemu.toml power/power9.toml)
	$(PYTHON) -B -m gen $(@D)/events $(@D) --pmus $(METAL_PMUS) $(METAL_OPTIONS)

# Nothing is linked but the sources and the archive, not even the compiler's library.
metal_link = $($*_HOST)-gcc -std=c11 $(WARNINGS) $(call metal_cflags,$*) -ffreestanding -nostdlib \
	-Iinclude -Isrc/freestanding $(1) -static -T $(METAL_EXAMPLE)/link.ld \
	-Wl,-Ttext=$($*_ADDRESS),--gc-sections,--build-id=none,--no-warn-rwx-segments \
	-o $@ $(filter %.c %.S,$^) $(filter %.a,$^) $($*_FINISH)
METAL_RUNTIME = $(METAL_EXAMPLE)/print.c $(METAL_EXAMPLE)/string.c $$($$*_SOURCES) \
	$(METAL)/%/build/libpfmx.a
METAL_IMAGE = tests/bare_metal/image.c tests/bare_metal/%.S $(METAL_RUNTIME)

$(METAL)/%/image: $(METAL_IMAGE)
	$(call metal_link)

# Its own tables leave those of the archive unused.
$(METAL)/%/planted: $(METAL)/planted/tables.c $(METAL_IMAGE)
	$(call metal_link,-Isrc -I$(METAL)/planted)

$(METAL)/%/sample: $(METAL_EXAMPLE)/sample.c $(METAL_RUNTIME)
	$(call metal_link)

check-bare-metal: $(METAL)/aarch64/sample \
		$(foreach file,build/libpfmx.a image planted,$(METAL_MACHINES:%=$(METAL)/%/$(file)))
	BUILD=$(abspath $(METAL)) $(PYTHON) -B tests/bare_metal/check.py

.PHONY: check-bare-metal metal-tables
