"""Runs the perfmon2 examples on simulated kernels, and the shim under strace on the real one."""

import json
import os
import re
import subprocess
import unittest
from pathlib import Path

BUILD = Path(os.environ.get("BUILD", "build"))
SAMPLING = ["2.0", "2.2", "2.3", "2.5", "2.6", "2.82", "suse", "3.0"]
COUNTING = SAMPLING + ["3.0-minimal"]
EXAMPLES = ["self", "command", "system_wide", "notify", "profile", "pebs"]
HOST_HAS_PERFMON2 = Path("/sys/kernel/perfmon").exists() or Path("/proc/perfmon").exists()

# The simulated work is 1,000,000 instructions at two a cycle, three in four at one address.
COUNTS = "500000 cycles, 1000000 instructions\n"


def run(*command, **variables):
    return subprocess.run(command, env={**os.environ, **variables}, capture_output=True, text=True)


def simulate(example, kernel):
    return run(BUILD / "tests/perfmon2/examples" / example, "true", SIM_KERNEL=kernel)


def needs_ptrace(test):
    return unittest.skipIf(run("strace", "true").returncode, "this host forbids ptrace")(test)


@unittest.skipIf(os.environ.get("CAN_SIMULATE") == "no", "the simulator needs 64-bit little-endian")
class Examples(unittest.TestCase):
    def expect(self, example, kernels, output):
        for kernel in kernels:
            with self.subTest(kernel=kernel):
                result = simulate(example, kernel)
                self.assertEqual((result.returncode, result.stderr, result.stdout), (0, "", output))

    def test_self(self):
        self.expect("self", COUNTING, COUNTS)

    @needs_ptrace
    def test_command(self):
        self.expect("command", COUNTING, COUNTS)

    def test_system_wide(self):
        cpus = sorted(os.sched_getaffinity(0))
        self.expect("system_wide", SAMPLING, "".join(f"CPU {cpu}: {COUNTS}" for cpu in cpus))

    def test_notify(self):
        self.expect("notify", SAMPLING, "10 overflows\n")

    def test_profile(self):
        # Of the 1001 multiples of 999, the 250 that divide by four are at the cold address.
        self.expect("profile", SAMPLING, "0x401000 751\n0x402000 250\n")

    def test_profile_through_perfmonctl(self):
        self.expect("profile_v20", ["2.0"], "0x401000 751\n0x402000 250\n")

    def test_pebs(self):
        lines = [f"ip={0x401000 if n % 4 else 0x402000:#x} rax=0\n" for n in range(1, 11)]
        self.expect("pebs", ["2.82", "suse", "3.0"], "".join(lines))

    def test_a_kernel_that_cannot_serve_is_named_as_the_reason(self):
        for example, kernel, reason in [
            ("pebs", "2.6", "no sampling format pebs_core"),
            ("profile_v20", "2.82", "needs perfmon v2.0"),
            ("notify", "3.0-minimal", "cannot sample"),
            ("system_wide", "3.0-minimal", "minimal v3.0 takes no flag"),
        ]:
            with self.subTest(example=example):
                result = simulate(example, kernel)
                self.assertEqual((result.returncode, result.stdout), (1, ""))
                self.assertIn(reason, result.stderr)


@unittest.skipIf(HOST_HAS_PERFMON2, "this kernel has perfmon2")
class RealKernel(unittest.TestCase):
    def test_examples_give_the_doctors_reason_and_a_remedy(self):
        report = json.loads(run(BUILD / "pfmx", "doctor", "--json").stdout)
        for example in EXAMPLES:
            with self.subTest(example=example):
                # The kernel's reason comes before any attempt to start the command.
                result = run(BUILD / "examples/perfmon2" / example, "./missing")
                self.assertEqual((result.returncode, result.stdout), (1, ""))
                self.assertRegex(result.stderr, "has no perfmon2|sysfs is not mounted")
                self.assertIn(report["interfaces"]["perfmon2"]["reason"], result.stderr)
                self.assertRegex(result.stderr, "count with the perf_event backend|Mount it")

    @needs_ptrace
    def test_only_files_are_looked_for(self):
        # Not even a base from the user may stand in for proof. LeakSanitizer cannot be traced.
        result = run("strace", BUILD / "tests/perfmon2/every_call",
                     PFMX_PERFMON2_SYSCALL_BASE="295", ASAN_OPTIONS="detect_leaks=0")
        self.assertEqual(result.returncode, 0, result.stderr)
        _, span, _ = re.split(r"^getppid\(.*\n", result.stderr, flags=re.MULTILINE)
        self.assertIn('"/sys/kernel/perfmon/version"', span)
        # A sanitizer's allocator maps memory as it goes.
        for call in (line for line in span.splitlines() if "MAP_ANONYMOUS" not in line):
            self.assertRegex(call, r'^(uname\(|(open|openat|access|faccessat)\(.*"/sys/kernel)')


if __name__ == "__main__":
    unittest.main(verbosity=2)
