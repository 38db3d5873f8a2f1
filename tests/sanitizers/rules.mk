# All of `make check` again under the sanitizers, each in a build folder of its own.

SANITIZE_asan := -fsanitize=address,undefined -fno-sanitize-recover=all
SANITIZE_tsan := -fsanitize=thread

check-sanitizers: check-asan check-tsan

# A finding must not exit with 1, which tests take for a refusal.
check-asan check-tsan: check-%:
	ASAN_OPTIONS=exitcode=66 UBSAN_OPTIONS=exitcode=66:print_stacktrace=1 \
		$(MAKE) BUILD=$(BUILD)/$* CFLAGS='-O1 -g1 $(SANITIZE_$*)' check

.PHONY: check-sanitizers check-asan check-tsan
