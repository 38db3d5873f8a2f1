"""Runs pfmx doctor on the fake machines and on this one, with whichever backends are built."""

import json
import os
import subprocess
import unittest
from pathlib import Path

BUILD = Path(os.environ.get("BUILD", "build"))
BUILT = {name: os.environ.get(name.upper(), "yes") == "yes" for name in ("perf_event", "perfmon2")}


def run(program, *arguments, machine=""):
    return subprocess.run([BUILD / program, *arguments], capture_output=True, text=True,
                          env={**os.environ, "FAKE_MACHINE": machine, "SIM_KERNEL": machine})


def doctor(machine=None, fake="perf_event"):
    """The JSON report, and the text one with its wrapping undone."""
    program = f"tests/{fake}/pfmx" if machine else "pfmx"
    results = [run(program, "doctor", *options, machine=machine or "")
               for options in (["--json"], [])]
    assert [(result.returncode, result.stderr) for result in results] == [(0, "")] * 2, results
    return json.loads(results[0].stdout), " ".join(results[1].stdout.split())


class ThisMachine(unittest.TestCase):
    def test_says_which_backends_it_has(self):
        report, text = doctor()
        for name, built in BUILT.items():
            with self.subTest(name):
                interface = report["interfaces"][name]
                self.assertEqual(interface["built"], built)
                self.assertIn(interface["reason"], text)
                if not built:
                    self.assertEqual((interface["works"], interface["version"]), (False, None))
                    self.assertIn("left out of this build", interface["reason"])

    @unittest.skipIf(any(BUILT.values()), "a backend is built")
    def test_blames_the_build_not_the_machine(self):
        report, text = doctor()
        self.assertFalse(report["can_count"])
        self.assertIn("Can count not with this build", text)
        self.assertIn("without --disable-perf-event", report["next"][0])

    def test_refuses_an_argument(self):
        self.assertEqual(run("pfmx", "doctor", "skl").returncode, 2)

    @unittest.skipUnless(BUILT["perf_event"], "perf_event is left out")
    def test_examples_count_or_give_the_doctors_reason(self):
        report = doctor()[0]
        found = report["interfaces"]["perf_event"]
        for example in "self", "command", "system_wide", "profile":
            with self.subTest(example):
                result = run(f"examples/perf_event/{example}", "instructions", "true")
                if not found["works"]:
                    self.assertEqual((result.returncode, result.stdout), (1, ""))
                    # Where paranoid forbids all, a whole CPU needs a lower level than the doctor.
                    self.assertIn(found["reason"].split(", and counting")[0], result.stderr)
                    remedy = report["next"][0].split("paranoid=")[0]
                    if not report["can_count"] and not remedy.startswith("Encoding needs"):
                        self.assertIn(remedy, result.stderr)
                elif example != "system_wide" or found["counts_system_wide"]:
                    self.assertRegex(result.stdout, r"[1-9]\d* instructions")
                else:
                    self.assertIn("counting on a whole CPU", result.stderr)


@unittest.skipUnless(BUILT["perf_event"], "perf_event is left out")
class FakeMachines(unittest.TestCase):
    def test_cannot_count(self):
        for machine, reason, step in [
            ("zen4-guest", "this virtual machine has no PMU", "-cpu host"),
            ("skylake-no-driver", "the kernel shows no core PMU", "dmesg"),
            ("skylake-no-perf-event", "shows perf_event", "CONFIG_PERF_EVENTS"),
            ("skylake-locked", "perf_event_paranoid is 4", "perf_event_paranoid=2"),
            ("skylake-pretended", "they count no instruction", "pass the counters through"),
            ("alder-lake-old-kernel", "several core types", "a kernel that knows the model"),
            ("apple-m3", "Linux has no driver for the PMU of Apple M3", "pfmx encode --pmu"),
            ("power10-old-kernel", "ISAv3", "a kernel that knows the processor"),
            ("z16-guest", "no counter facility", "activation profile"),
            ("unknown-vendor", "no table", "pfmx encode --pmu"),
        ]:
            with self.subTest(machine):
                report, text = doctor(machine)
                found = report["interfaces"]["perf_event"]
                self.assertEqual((report["can_count"], found["works"]), (False, False))
                self.assertIn(reason, found["reason"])
                self.assertIn(step, report["next"][0])
                for words in "Can count no CPU", reason, step:
                    self.assertIn(words, text)

    def test_sources(self):
        for machine, sources in [
            ("skylake", [("cpu", 4, "0-7", "skl", 4)]),
            ("skylake-no-sysfs", [("cpu", 4, None, "skl", 4)]),
            ("zen4", [("cpu", 4, "0-7", "amd64_fam19h_zen4", 5)]),  # the watchdog has the sixth
            ("alder-lake", [("cpu_atom", 10, "4-7", "adl_grt", None),
                            ("cpu_core", 4, "0-3", "adl_glc", 8)]),
            ("z16", [("cpum_cf", 8, "0-7", "cpum_cf_z16", None)]),
            ("u74", [("cpu", 4, "0-7", "riscv_sifive_u74", None)]),
            ("apple-m1", [("apple_firestorm_pmu", 9, "4-7", "apple_m1_firestorm", None),
                          ("apple_icestorm_pmu", 8, "0-3", "apple_m1_icestorm", None)]),
            ("acpi", [("armv8_pmuv3_0", 8, "4-7", "arm_ac76", None),
                      ("armv8_pmuv3_1", 9, "0-3", "arm_ac55", 6)]),
        ]:
            with self.subTest(machine):
                report, text = doctor(machine)
                found = report["interfaces"]["perf_event"]
                self.assertTrue(report["can_count"])
                self.assertEqual(found["version"], os.uname().release)
                self.assertEqual([tuple(source.values()) for source in found["sources"]], sources)
                self.assertIn("Can count yes", text)
                for name, number, _, pmu, _ in sources:
                    self.assertIn(f"{name}: type {number}, {pmu}", text)

    def test_each_architecture_has_its_own_id(self):
        for machine, key, value, words in [
            ("power10", "pvr", "0x800200", "POWER with PVR 0x00800200"),
            ("z16", "machine_type", 3931, "Counters one for each event, of 64 bits"),
            ("u74", "mvendorid", "0x489", "0x489-0x8000000000000007-0x4210427, without Sscofpmf"),
        ]:
            with self.subTest(machine):
                report, text = doctor(machine)
                self.assertEqual(report["cpu"][key], value)
                self.assertIn(words, text)
                self.assertIn("counts user and kernel code", text)

    def test_processor_and_counters(self):
        for machine, pmus, words in [
            ("skylake", [("skl", 4, 3)], "Intel family 0x6, model 0x5e, stepping 0 PMU skl"),
            ("zen4-guest", [("amd64_fam19h_zen4", 0, 0)], "in a virtual machine"),
            ("hygon", [("amd64_fam17h_zen1", 6, 0)], "CPU Hygon family 0x18"),
            ("alder-lake", [("adl_glc", 8, 4), ("adl_grt", 6, 3)], "8 general and 4 fixed, of 48"),
            ("acpi", [("arm_ac55", 6, 1), ("arm_ac76", 6, 1)], "implementer 0x41, part 0xd05"),
            ("future-intel", [("ix86arch", 4, 3)], "only the common events"),
            ("unknown-vendor", [], "no table for the processor"),
        ]:
            with self.subTest(machine):
                report, text = doctor(machine)
                self.assertEqual([(pmu["name"], len(pmu["counters"]), len(pmu["fixed"]))
                                  for pmu in report["pmus"]], pmus)
                self.assertIn(words, text)

    def test_rights(self):
        keys = "paranoid", "nmi_watchdog", "counts_kernel", "counts_system_wide"
        for machine, rights, steps in [
            ("skylake", [-1, False, True, True], ["showevtinfo"]),
            ("skylake-no-procfs", [None, False, True, True], ["showevtinfo"]),
            ("skylake-user", [2, True, False, False],
             ["paranoid=1", "paranoid=0", "nmi_watchdog=0", "showevtinfo"]),
        ]:
            with self.subTest(machine):
                report = doctor(machine)[0]
                self.assertEqual([report["interfaces"]["perf_event"][key] for key in keys], rights)
                self.assertEqual(len(report["next"]), len(steps))
                for got, want in zip(report["next"], steps):
                    self.assertIn(want, got)


@unittest.skipUnless(BUILT["perf_event"], "perf_event is left out")
class TopDownExample(unittest.TestCase):
    def test_gives_the_fake_kernels_shares(self):
        result = run("tests/perf_event/topdown", machine="sapphire-rapids")
        self.assertEqual((result.returncode, result.stderr), (0, ""))
        self.assertEqual(result.stdout.splitlines(),
                         [" 40.0% retiring", " 10.0% bad speculation", " 20.0% frontend bound",
                          " 30.0% backend bound"])

    def test_names_the_event_that_a_core_lacks(self):
        result = run("tests/perf_event/topdown", machine="zen4")
        self.assertEqual((result.returncode, result.stdout), (1, ""))
        self.assertIn("topdown-retiring", result.stderr)


@unittest.skipUnless(BUILT["perf_event"], "perf_event is left out")
class BandwidthExample(unittest.TestCase):
    def test_adds_up_each_processors_events(self):
        # A fake event rises by its config each ns, in each box. The configs are the vendors'.
        for machine, bytes_each, boxes, reads, writes, packages in [
            ("two-sockets", 64, 8, 0xcf05, 0xf005, 2),
            ("granite-rapids", 64, 2, 0xcf05 + 0xcf06, 0xf005 + 0xf006, 0),
            ("skylake-units", 64, 1, 1, 2, 1),
            ("tiger-lake", 64, 2, 0x20ff, 0x30ff, 1),
            ("panther-lake", 32, 1, 0x3a, 0x3b, 0),
            ("zen5", 64, 3, 0x10a, 0x20a, 2),
        ]:
            with self.subTest(machine):
                result = run("tests/perf_event/bandwidth", "2", machine=machine)
                line = (f"read {reads * boxes * bytes_each:.2f} GB/s  "
                        f"write {writes * boxes * bytes_each:.2f} GB/s")
                line += f"  package {packages * 2e9 / 2**32:.2f} W" if packages else ""
                self.assertEqual((result.returncode, result.stdout), (0, f"{line}\n" * 2))
                self.assertEqual("no power" in result.stderr, not packages)

    def test_says_why_it_cannot_count(self):
        for machine, words in [("zen3", "knows no events"), ("zen4", "has no amd_umc"),
                               ("zen4-guest", "has no PMU")]:
            with self.subTest(machine):
                result = run("tests/perf_event/bandwidth", "1", machine=machine)
                self.assertEqual((result.returncode, result.stdout), (1, ""))
                self.assertIn(words, result.stderr)

    def test_refuses_a_bad_duration(self):
        for seconds in "0", "-1", "1x", "":
            result = run("tests/perf_event/bandwidth", seconds, machine="two-sockets")
            self.assertEqual((result.returncode, result.stdout), (2, ""))


@unittest.skipUnless(BUILT["perfmon2"], "perfmon2 is left out")
@unittest.skipIf(os.environ.get("CAN_SIMULATE") == "no", "the simulator needs 64-bit little-endian")
class Perfmon2Kernels(unittest.TestCase):
    def test_version_and_transport(self):
        for kernel, version, way in [
            ("2.0", "2.0", "perfmonctl"),
            ("2.2", "2.2", "system calls"),
            ("2.82", "2.82", "system calls"),
            ("3.0", "3.0", "system calls"),
        ]:
            with self.subTest(kernel):
                report, text = doctor(kernel, fake="perfmon2")
                found = report["interfaces"]["perfmon2"]
                self.assertEqual((report["can_count"], found["works"], found["version"]),
                                 (True, True, version))
                self.assertIn(f"perfmon {version}, through {way}", text)
                self.assertEqual(len(report["next"]), 1)


if __name__ == "__main__":
    unittest.main()
