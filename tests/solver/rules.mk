# Brute force takes only small problems, whose paths never outgrow what the search remembers. So
# they also go to a solver that remembers one question.

FORGETFUL := $(BUILD)/tests/solver/forgetful

$(FORGETFUL).o: private OWN_FLAGS = $(PRIVATE_CPPFLAGS) -DKEPT_BRANCHES=1
$(FORGETFUL).o: src/solver/assign.c $(wildcard src/base/*.h src/solver/*.h) $(SETTINGS) | $(GENERATED)
	@mkdir -p $(@D)
	$(COMPILE) -c $< -o $@

$(FORGETFUL): $(FORGETFUL).o $(call objects,tests/solver/test_problems.c) \
		$(call test_support,tests/solver/) $(BUILD)/libpfmx.a
	$(LINK) -o $@ $^ -lcmocka -pthread

check-forgetful-solver: $(FORGETFUL)
	$<

CHECKS += check-forgetful-solver
