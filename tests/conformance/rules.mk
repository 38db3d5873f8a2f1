# The reference cases of $(SHARED), which is not part of the project.
CASES = $(SHARED)/conformance
CONFORMANCE = $(PYTHON) -B $(CASES)
CONFORMANCE_CHECKS := $(addprefix conformance-,classic modern kernel linux uncore more faults reports sampling cpuid \
	headers words libpfm4 libpfm4-headers libpfm4-native libpfm4-other)
# The exports for perf are given to perf itself, with a stub in place of the kernel.
conformance_PACKAGES := linux-perf

check-conformance: $(CONFORMANCE_CHECKS)
$(CONFORMANCE_CHECKS): all

conformance-classic:
	$(CONFORMANCE)/check_classic.py $(BUILD)/libpfm.so.3

conformance-modern:
	@rm -rf $(BUILD)/modern-cases
	$(PYTHON) -B tests/conformance/undisputed.py $(CASES)/modern $(BUILD)/modern-cases
	$(CONFORMANCE)/check_modern.py $(BUILD)/pfmx $(BUILD)/modern-cases/*.gz

conformance-kernel:
	$(CONFORMANCE)/check_modern.py $(BUILD)/pfmx $(CASES)/kernel/*.gz

conformance-linux:
	perf --version
	$(CONFORMANCE)/check_linux.py $(BUILD)/pfmx

conformance-uncore:
	$(CONFORMANCE)/check_uncore.py $(BUILD)/pfmx

conformance-more:
	$(CONFORMANCE)/check_more.py $(BUILD)/pfmx

conformance-reports:
	$(CONFORMANCE)/check_reports.py $(BUILD)/pfmx

conformance-faults:
	$(CONFORMANCE)/check_reports.py $(BUILD)/pfmx $(CASES)/faults.jsonl

conformance-sampling:
	$(CONFORMANCE)/check_reports.py $(BUILD)/pfmx $(CASES)/sampling.jsonl

conformance-cpuid:
	$(CONFORMANCE)/check_cpuid.py $(BUILD)/pfmx

conformance-headers:
	$(CONFORMANCE)/check_headers.py include

conformance-libpfm4:
	$(CONFORMANCE)/check_libpfm4.py $(BUILD)/libpfm.so.4

conformance-libpfm4-headers:
	$(CONFORMANCE)/check_libpfm4.py --headers include/libpfm4

conformance-libpfm4-native:
	$(CONFORMANCE)/check_modern.py $(BUILD)/pfmx $(CASES)/libpfm4/native/*.gz

conformance-libpfm4-other:
	$(PYTHON) -B tests/conformance/libpfm4_other.py $(BUILD)/libpfm.so.4 $(SHARED)/facts/libpfm4/other

conformance-words:
	$(CONFORMANCE)/check_own_words.py events

.PHONY: check-conformance $(CONFORMANCE_CHECKS)
