# make check-cross builds for each target below with warnings as errors; check.py compares them.

cross_PACKAGES := clang musl-tools qemu-user gcc-mingw-w64-x86-64-win32 \
	gcc-i686-linux-gnu libc6-dev-i386-cross gcc-aarch64-linux-gnu libc6-dev-arm64-cross \
	gcc-s390x-linux-gnu libc6-dev-s390x-cross gcc-powerpc64le-linux-gnu libc6-dev-ppc64el-cross \
	gcc-riscv64-linux-gnu libc6-dev-riscv64-cross

CROSS := $(BUILD)/cross
CROSS_TARGETS := gcc clang musl i686 aarch64 s390x ppc64le riscv64 mingw freestanding

tools = CC=$(1)-gcc AR=$(1)-ar
NO_BACKENDS := PERFMON2=no PERF_EVENT=no
gcc_BUILD := CC=gcc all transcript
clang_BUILD := CC=clang all transcript
musl_BUILD := CC=musl-gcc CPPFLAGS=-I$(CROSS)/kernel all transcript
i686_BUILD := $(call tools,i686-linux-gnu) all transcript
aarch64_BUILD := $(call tools,aarch64-linux-gnu) all transcript
s390x_BUILD := $(call tools,s390x-linux-gnu) all transcript
ppc64le_BUILD := $(call tools,powerpc64le-linux-gnu) $(NO_BACKENDS) transcript
riscv64_BUILD := $(call tools,riscv64-linux-gnu) $(NO_BACKENDS) transcript
mingw_BUILD := $(call tools,x86_64-w64-mingw32) $(NO_BACKENDS) ELF=no all transcript
freestanding_BUILD := $(call tools,i686-linux-gnu) $(NO_BACKENDS) FREESTANDING=yes \
	freestanding-transcript

check-cross: $(CROSS_TARGETS:%=cross-%)
	BUILD=$(abspath $(CROSS)) $(PYTHON) -B tests/cross/check.py

# Optimising takes most of the time, so a target gets -O1 unless it is listed here.
gcc_LEVEL := -O2
clang_LEVEL := -O2
i686_LEVEL := -O2
musl_LEVEL := -O0
mingw_LEVEL := -O0

# The tables are generated once, for all targets.
$(CROSS_TARGETS:%=cross-%): cross-%: deps-cross $(GENERATED)
	$(MAKE) BUILD=$(CROSS)/$* READY_TABLES=$(BUILD)/gen PMUS=all CPPFLAGS= LDFLAGS= \
		CFLAGS='$(or $($*_LEVEL),-O1) -Werror' $($*_BUILD)

# musl-gcc lacks the kernel's headers, and must not see glibc's, which lie beside them.
cross-musl: $(CROSS)/kernel
$(CROSS)/kernel:
	mkdir -p $@
	ln -s /usr/include/linux /usr/include/asm-generic /usr/include/$$(gcc -print-multiarch)/asm $@

# These two are for the builds above.
NATIVE_TRANSCRIPT := tests/cross/transcript.c tests/cross/native.c tests/requests/native.c

transcript: $(call objects,$(NATIVE_TRANSCRIPT) tests/cross/classic.c tests/cross/hosted.c \
		tests/requests/classic.c) $(BUILD)/libpfmx.a
	$(LINK) -static -o $(BUILD)/$@ $^

# The whole archive is linked, used or not. The requests need libgcc's 64-bit division.
freestanding-transcript: $(call objects,$(wildcard src/plan/*.c src/decode/*.c)) $(BUILD)/libpfmx.a
	$(COMPILE) $(PRIVATE_CPPFLAGS) $(LIB_CFLAGS) -Itests -static -nostdlib -e start \
		-o $(BUILD)/transcript $(NATIVE_TRANSCRIPT) tests/cross/freestanding.c \
		examples/bare_metal/string.c $(filter %.o,$^) -Wl,--whole-archive $(filter %.a,$^) \
		-Wl,--no-whole-archive -lgcc

.PHONY: check-cross $(CROSS_TARGETS:%=cross-%) transcript freestanding-transcript
