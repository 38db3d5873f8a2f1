# test_careless loads a Turkish locale from its own folder; test_programs.py compiles C++.

PACKAGES += locales g++

TURKISH := $(BUILD)/tests/classic/tr_TR.ISO-8859-9

$(TURKISH)/LC_CTYPE:
	@mkdir -p $(@D)
	localedef -i tr_TR -f ISO-8859-9 $(TURKISH)

$(BUILD)/tests/classic/test_careless: | $(TURKISH)/LC_CTYPE
