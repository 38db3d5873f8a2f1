"""Runs pfmx verify on scripted machines. The codes are from Intel's, AMD's and Arm's manuals."""

import errno
import json
import os
import platform
import pty
import re
import subprocess
import tempfile
import unittest
from pathlib import Path

BUILD = Path(os.environ.get("BUILD", "build"))
BUILT = os.environ.get("PERF_EVENT", "yes") == "yes"
EXACT = platform.machine() in ("x86_64", "aarch64")
PASS, MISMATCH, UNCHECKED = 0, 1, 3
WORKS = ["instructions", "branches", "mispredictions", "loads", "stores", "flops"]

# What the steady and the erratic loop do in their 500,000 turns, in the order of WORKS.
COUNTS = [(9500000, 2750000), (1000000, 1000000), (3, 250000), (2500000, 0), (1500000, 0),
          (3500000, 0)]
SKYLAKE = [0xc0, 0xc4, 0xc5, 0x81d0, 0x82d0, 0x1c7]
ZEN3 = [0xc0, 0xc2, 0xc3, 0x129, 0x229, 0xff03]
ARM = [0x08, 0x21, 0x22, 0x06, 0x07, 0x75]
# Linux also gives fixed counters to INST_RETIRED.PREC_DIST and CPU_CLK_UNHALTED.REF_TSC_P.
GOLDEN_COVE = [("alike", 0x100, 0xc0), ("alike", 0x13c, 0x300)]
EVENT_FORMAT = "format/event=config:0-7;"


def counting(codes, **other_counts):
    counts = {**dict(zip(WORKS, COUNTS)), **other_counts}
    return [("count", code, *counts[work]) for code, work in zip(codes, WORKS)]


def start(machine, script, files, *options, **streams):
    text = "".join("{} {} {} {}\n".format(*line, 0, 0) for line in script)
    return subprocess.run(
        [BUILD / "tests/perf_event/scripted_pfmx", "verify", *options], text=True,
        env={**os.environ, "FAKE_MACHINE": machine, "FAKE_SCRIPT": text, "FAKE_FILES": files},
        **{"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, **streams})


def verdicts(pmu, check):
    return {f.get("work", f["name"]): f["verdict"] for f in pmu[check]["findings"]}


def failures(report):
    return {(check, name): verdict for pmu in report["pmus"]
            for check in ("loops", "sysfs", "generic", "events", "groups")
            for name, verdict in verdicts(pmu, check).items()
            if verdict not in ("passed", "skipped")}


@unittest.skipUnless(BUILT and EXACT, "it takes perf_event, and the loops in assembly")
class ScriptedMachines(unittest.TestCase):
    def verify(self, status, script=(), files="", machine="skylake", codes=SKYLAKE, **counts):
        """The JSON report, and the text one with its wrapping undone."""
        script = [*counting(codes, **counts), *script]
        runs = [start(machine, script, files, *options) for options in (["--json"], [])]
        self.assertEqual([(run.returncode, run.stderr) for run in runs], [(status, "")] * 2,
                         runs[1].stdout)
        report, text = json.loads(runs[0].stdout), " ".join(runs[1].stdout.split())
        self.assertEqual(report["result"], {0: "pass", 1: "mismatch", 3: "unchecked"}[status])
        self.assertEqual("Pass" in text, status == PASS)
        return report, text

    def test_a_true_machine_passes_every_check(self):
        files = EVENT_FORMAT + ("events/instructions=event=0xc0;"
                                "events/mem-loads=event=0xcd,umask=0x1,ldlat=3;")
        script = [("generic", 0, 1, 0xc0), ("generic", 3, 0, 0x81d0)]
        report, text = self.verify(PASS, script, files)
        pmu, = report["pmus"]
        self.assertEqual((pmu["source"], pmu["pmu"], report["reason"]), ("cpu", "skl", None))
        self.assertEqual(verdicts(pmu, "loops"), dict.fromkeys(WORKS, "passed"))
        self.assertEqual([pmu[check]["passed"] for check in ("sysfs", "generic")], [2, 2])
        self.assertGreater(pmu["events"]["passed"], 400)
        self.assertGreater(pmu["groups"]["passed"], 30)
        self.assertEqual(report["machine"]["cpu"]["model"], 0x5e)
        self.assertIn("loads passed MEM_INST_RETIRED.ALL_LOADS: counted 2500000; want 2475000 to "
                      "2525000", text)

    def test_each_wrong_count_is_found_alone(self):
        for work in WORKS:
            with self.subTest(work):
                report, text = self.verify(MISMATCH, **{work: (0, 0)})
                self.assertEqual(failures(report), {("loops", work): "mismatch"})
                self.assertIn(f"{work} mismatch", text)

    def test_the_tolerances_are_the_stated_ones(self):
        for machine, codes, work, least, most in [
            ("skylake", SKYLAKE, "stores", 1485000, 1515000),
            ("skylake", SKYLAKE, "mispredictions", 200000, 300000),
            ("zen3", ZEN3, "loads", 2475000, 3150000),
        ]:
            for count, status in (least - 1, 1), (least, 0), (most, 0), (most + 1, 1):
                with self.subTest(machine=machine, work=work, count=count):
                    self.verify(status, machine=machine, codes=codes, **{work: (count, count)})

    def test_sysfs_names_are_compared(self):
        for name, terms, more, verdict in [
            ("branch-misses", "event=0xc4", "", "mismatch"),
            ("mem-loads", "event=0xcd,umask=0x1,ldlat=4", "", "mismatch"),
            ("mem-stores", "event=0xd0,umask=0x82", "events/mem-stores.scale=2;", "mismatch"),
            ("mem-stores", " event=0xd0, umask=0x82\r", "events/mem-stores.unit=x;", "passed"),
            ("mem-stores", "config=0x82d0", "", "passed"),
            ("topdown-total-slots", "event=0x3c,any",
             "format/any=config:21;events/topdown-total-slots.scale=2;", "passed"),
            # Both codes fit fixed counter 1, but one counts the sibling thread too.
            ("topdown-total-slots", "event=0x3c", "events/topdown-total-slots.scale=2;",
             "mismatch"),
            ("mem-loads", "event=0xcd,umask=0x1,ldlat=?", "", "skipped"),
            ("branch-misses", "event=0x1c5", "", "skipped"),
            ("branch-misses", "event=0xc5,novel=1", "", "skipped"),
            ("novel\x1b", "event=0x1", "", "skipped"),
        ]:
            with self.subTest(name=name, terms=terms):
                report, _ = self.verify(int(verdict == "mismatch"),
                                        files=f"{EVENT_FORMAT}events/{name}={terms};{more}")
                self.assertEqual(verdicts(report["pmus"][0], "sysfs"), {name: verdict})

    def test_a_fixed_counters_other_code_is_no_mismatch(self):
        for terms, status in ("event=0x3c,umask=0x01", PASS), ("event=0x3c", MISMATCH):
            with self.subTest(terms):
                report, _ = self.verify(status, GOLDEN_COVE,
                                        f"{EVENT_FORMAT}events/ref-cycles={terms};",
                                        "sapphire-rapids")
                self.assertEqual(verdicts(report["pmus"][0], "sysfs"),
                                 {"ref-cycles": "mismatch" if status else "passed"})

    def test_a_generic_event_that_counts_otherwise_is_a_mismatch(self):
        report, text = self.verify(MISMATCH, [("generic", 0, 4, 0xc5), ("generic", 0, 3, 0x412e)])
        self.assertEqual(failures(report), {("generic", "branches"): "mismatch"})
        self.assertIn("branches: counted 2000000; the kernel's event counted 250003", text)
        # Two zeros agree, and prove nothing.
        self.assertEqual(verdicts(report["pmus"][0], "generic")["cache-misses"], "skipped")

    def test_events_that_are_refused_or_never_run_are_named(self):
        for line, status, verdict in [
            (("refuse", 0x3f24, errno.EINVAL), MISMATCH, "refused"),
            (("starve", 0x3f24), MISMATCH, "never_ran"),
            (("refuse", 0x3f24, errno.EACCES), PASS, "skipped"),
        ]:
            with self.subTest(line):
                report, text = self.verify(status, [line])
                self.assertEqual(verdicts(report["pmus"][0], "events")["L2_RQSTS.MISS"], verdict)
                self.assertEqual(len(failures(report)), status)
                self.assertEqual("L2_RQSTS.MISS" in text, status == MISMATCH)

    def test_a_missing_counter_shows_in_the_groups(self):
        report, text = self.verify(MISMATCH, [("counters", 3)])
        self.assertEqual({(check, verdict) for (check, _), verdict in failures(report).items()},
                         {("groups", "refused")})
        self.assertIn("--json lists them all", text)

    def test_other_machines_pass(self):
        for machine in "skylake-user", "sapphire-rapids", "skylake-no-sysfs", "future-intel":
            with self.subTest(machine):
                self.verify(PASS, GOLDEN_COVE, machine=machine)

    def test_each_core_type_is_checked_on_its_own_cpus(self):
        script = [("generic", 0, 1, 0xc0), *GOLDEN_COVE]
        for affinity, want, status in (0xff, [1, 1], PASS), (0x0f, [0, 1], UNCHECKED):
            with self.subTest(affinity=affinity):
                report, _ = self.verify(status, [*script, ("affinity", affinity)], "", "alder-lake")
                self.assertEqual([pmu["pmu"] for pmu in report["pmus"]], ["adl_grt", "adl_glc"])
                self.assertEqual([pmu["generic"]["passed"] for pmu in report["pmus"]], want)

    def test_arm_counts_only_what_the_kernel_lists(self):
        files = "format/event=config:0-15;events/inst_retired=event=0x0008;"
        report, _ = self.verify(PASS, [], files, "device-tree", ARM[:1])
        self.assertEqual([list(verdicts(pmu, "loops").values()) for pmu in report["pmus"]],
                         [["passed"] + ["skipped"] * 5] * 2)

    def test_there_is_no_pass_without_a_count(self):
        for machine, reason in [
            ("skylake-no-driver", "the kernel shows no core PMU"),
            ("skylake-locked", "perf_event_paranoid is 4"),
            ("skylake-no-perf-event", "neither sysfs nor procfs"),
            ("unknown-vendor", "table"),
            ("device-tree", "no count could be compared"),
        ]:
            with self.subTest(machine):
                report, text = self.verify(UNCHECKED, machine=machine)
                self.assertIn(reason, report["reason"])
                self.assertIn(f"Not verified: {report['reason']}", text)

    def test_a_terminal_shows_progress(self):
        ours, theirs = pty.openpty()
        self.addCleanup(os.close, ours)
        self.addCleanup(os.close, theirs)
        # The architectural events are few, so the terminal's buffer holds it all.
        run = start("future-intel", counting(SKYLAKE), "", "--json", stderr=theirs)
        self.assertEqual(json.loads(run.stdout)["result"], "pass")
        self.assertIn(b"ix86arch: loops, 1 of 6", os.read(ours, 4096))


class ThisMachine(unittest.TestCase):
    def pfmx(self, *arguments):
        return subprocess.run([BUILD / "pfmx", *arguments], capture_output=True, text=True)

    def test_refuses_an_argument(self):
        self.assertEqual(self.pfmx("verify", "skl").returncode, 2)

    @unittest.skipIf(BUILT, "perf_event is built")
    def test_blames_the_build(self):
        run = self.pfmx("verify")
        self.assertEqual(run.returncode, UNCHECKED)
        self.assertIn("left out of this build", run.stdout)

    @unittest.skipUnless(BUILT and EXACT, "it takes perf_event, and the loops in assembly")
    def test_a_simulator_counts_what_the_loops_claim(self):
        program = BUILD / "tests/perf_event/loops"
        if re.search(rb"__[at]san_init", program.read_bytes()):
            self.skipTest("valgrind cannot run a sanitized program")
        with tempfile.NamedTemporaryFile("r") as file:
            claims = subprocess.run(
                ["valgrind", "--tool=cachegrind", "--cache-sim=yes", "--branch-sim=yes",
                 "--vex-guest-chase=no", "--px-file-backed=allregs-at-each-insn",
                 f"--cachegrind-out-file={file.name}", program],
                capture_output=True, text=True, check=True).stdout.split()
            profile = file.read()
        names = re.search(r"^events: (.*)", profile, re.M)[1].split()

        def counted(function, name):
            lines = re.search(rf"^fn={function}\n((?:\d.*\n)+)", profile, re.M)[1].splitlines()
            return sum(int(line.split()[1 + names.index(name)]) for line in lines)

        for claim, name in zip(claims, ["Ir", "Bc", "Bcm", "Dr", "Dw"]):
            with self.subTest(name):
                function = "run_erratic_loop" if name == "Bcm" else "run_steady_loop"
                self.assertAlmostEqual(counted(function, name) / int(claim), 1, delta=0.01)


if __name__ == "__main__":
    unittest.main(verbosity=2)
