# make bench [PARTS='native classic startup libpfm4 plan worst requests tools commands python peers'].
# It calls the shared library, as users do. With BASELINE=FOLDER, the build of another commit,
# the parts `classic` and `commands` time that build too, in the same rounds.

BENCH := $(BUILD)/tests/bench
BENCH_SOURCES := $(filter-out %/first_answer.c %/one_pmu.c,$(wildcard tests/bench/*.c))

$(BENCH)/bench: $(call objects,$(BENCH_SOURCES)) $(BUILD)/libpfmx.so
	@mkdir -p $(@D)
	$(LINK) -o $@ $^ -Wl,-rpath,$(abspath $(BUILD)) -ldl

PEER_FLAGS = -DPEER_PATH='"$(shell $(CC) -print-file-name=libpfm.so.4)"'
$(call objects,tests/bench/peer.c): private OWN_FLAGS = $(PEER_FLAGS)
$(BUILD)/tidy/tests/bench/peer.ok: private PRIVATE_CPPFLAGS += $(PEER_FLAGS)

$(BENCH)/first_answer: $(call objects,tests/bench/first_answer.c tests/bench/measure.c)
	@mkdir -p $(@D)
	$(LINK) -o $@ $^ -ldl

$(BENCH)/empty.so:
	@mkdir -p $(@D)
	$(LINK) -shared -o $@ -x c /dev/null

bench-programs: all $(BENCH)/bench $(BENCH)/first_answer $(BENCH)/empty.so

bench-sizes: $(BUILD)/libpfmx.so
	@$(MAKE) -s BUILD=$(BENCH)/spr PMUS=spr DESCRIPTIONS=no UNCORE=no $(BENCH)/spr/libpfmx.a
	@$(LINK) -static -Iinclude -o $(BENCH)/with tests/bench/one_pmu.c $(BENCH)/spr/libpfmx.a
	@$(LINK) -static -Iinclude -o $(BENCH)/without tests/bench/one_pmu.c -DWITHOUT_PFMX
	@tests/bench/sizes $< $(BENCH)/with $(BENCH)/without

bench: bench-programs $(if $(PARTS),,bench-sizes)
	@BASELINE=$(call quote,$(BASELINE)) $(BENCH)/bench $(BUILD) $(PARTS)
	@$(if $(filter python,$(or $(PARTS),python)),$(MAKE) -s bench-python)
	@$(if $(filter peers,$(or $(PARTS),peers)),$(MAKE) -s bench-peers)

bench-python: python
	@PYTHONPATH=$(BUILD)/python $(PYTHON) -B tests/bench/from_python.py

bench-peers: all python
	@PYTHONPATH=$(BUILD)/python $(PYTHON) -B tests/bench/peers.py $(BUILD)

# The benchmark is no test, but it must keep building.
CHECKS += bench-programs

.PHONY: bench bench-peers bench-python bench-sizes
