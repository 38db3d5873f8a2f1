"""The Python package. Expected codes are the vendors'; the rest must agree with the command."""

import ast
import copy
import ctypes
import doctest
import gc
import itertools
import json
import os
import pickle
import re
import subprocess
import sys
import unittest
import warnings
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from unittest import mock

import pfmx
from test_encodings import Encodings  # noqa: F401 The example runs with these tests.

ROOT = Path(__file__).resolve().parents[2]
RIVALS = ["L1D_PEND_MISS.PENDING", "CYCLE_ACTIVITY.STALLS_L1D_PENDING"]  # Haswell's counter 2


def command(*arguments):
    environment = {name: value for name, value in os.environ.items() if name != "LD_PRELOAD"}
    return json.loads(subprocess.run([Path(os.environ["BUILD"], "pfmx"), *arguments, "--json"],
                                     capture_output=True, env=environment).stdout)


def number(value):
    return int(value, 16) if isinstance(value, str) and value.startswith("0x") else value


def values(registers):
    return {register.address: register.value for register in registers}


class Encoding(unittest.TestCase):
    def test_registers(self):
        rows = [
            ("L2_RQSTS.MISS", "skl", {}, {0x186: 0x513F24}),
            (iter(["L2_RQSTS.MISS:k"]), "SKL", {}, {0x186: 0x523F24}),
            ("\ufeff# a file\r\n\r\n l2_rqsts.miss \r\n", "skl", {}, {0x186: 0x513F24}),
            ("{L2_RQSTS.MISS,branches}:k", "skl", {}, {0x186: 0x523F24, 0x187: 0x5200C4}),
            ("L2_RQSTS.MISS", "skl", {"levels": ["u", "k"]}, {0x186: 0x533F24}),
            ("L2_RQSTS.MISS", "skl", {"reserve": range(2), "lacks": [], "smt": None},
             {0x188: 0x513F24}),
            ("L2_RQSTS.MISS", "skl", {"reserve": "0-3", "smt": False}, {0x18A: 0x513F24}),
            ("L2_RQSTS.MISS", "skl", {"unavail": {0}, "lbr": False}, {0x187: 0x513F24}),
            ("cycles", "skl", {"fixed_counters": []}, {0x186: 0x51003C}),
            ("L2_RQSTS.MISS", "skl", {"rules": "linux"}, {}),
        ]
        for events, pmu, options, wanted in rows:
            with self.subTest(events=events, options=options):
                self.assertEqual(values(pfmx.encode(events, pmu, **options).pmcs), wanted)

    def test_a_counter_that_is_named_twice_is_listed_once(self):
        result = pfmx.encode("CPU_CYCLES,INSTRUCTIONS,cycles", "cpum_cf_z16")
        self.assertEqual([event.counter for event in result.events], [0, 1, 0])
        self.assertEqual([pmd.number for pmd in result.pmds], [0, 1])

    def test_a_period_gives_a_preload_and_overflow_registers(self):
        result = pfmx.encode("L2_RQSTS.MISS:period=1000,branches", "skl")
        self.assertEqual([(pmd.space, pmd.address, pmd.value, pmd.write_address, pmd.overflow_bit)
                          for pmd in result.pmds],
                         [("msr", 0xC1, 2**48 - 1000, 0x4C1, 0), ("msr", 0xC2, 0, None, None)])
        self.assertEqual(values(result.overflows), {0x38E: 1, 0x390: 1})
        self.assertEqual(values(result.enables), {0x38F: 3})

    def test_a_list_of_settings_repeats_its_option(self):
        events = "IA64_TAGGED_INST_RETIRED_IBRP0_PMC8,IA64_TAGGED_INST_RETIRED_IBRP1_PMC9"
        result = pfmx.encode(events, "itanium2", code_flags="no-fine-mode",
                             code_range=["start=0x4000,end=0x8000", "start=0x10000,end=0x14000"])
        self.assertEqual([register.value for register in result.code_registers[::2]],
                         [0x4000, 0x10000])
        self.assertIsNone(result.events[0].perf)

    def assert_same_result(self, result, answer):
        self.assertEqual(len(result.events), len(answer["events"]))
        for event, wanted in zip(result.events, answer["events"]):
            self.assertEqual(event.pmu, wanted.get("unit", answer["pmu"]))
            for key in "name", "label", "box", "group", "counter":
                self.assertEqual(getattr(event, key), wanted.get(key), key)
            self.assertEqual(event.added, wanted.get("added", False))
            self.assertEqual(event.perf is None, wanted["perf"] is None)
            for key, value in (wanted["perf"] or {}).items():
                self.assertEqual(getattr(event.perf, "folder" if key == "pmu" else key),
                                 number(value), key)
        for registers, key in ((result.pmcs, "pmcs"), (result.pmds, "pmds"),
                               (result.enables, "enable"), (result.overflows, "overflow")):
            self.assertEqual(
                [(own.name, own.number, own.box, own.address, own.value, own.clears, own.rdpmc)
                 for own in registers],
                [(row["name"].split("::")[-1], row.get("num"), row.get("box"), number(row["addr"]),
                  number(row.get("value", row.get("preload", 0))), row.get("clears", False),
                  number(row.get("rdpmc"))) for row in answer[key]])
        for key in "multiplexed", "needs_pebs_buffer", "needs_svm":
            self.assertEqual(getattr(result, key), answer.get(key, False), key)
        self.assertEqual(list(result.sibling_idle), answer["sibling_idle"])

    def test_results_agree_with_the_command(self):
        rows = [
            ("spr", "{cycles,topdown-retiring}:k,cpu/event=0x24,umask=0x3f,name='né'/"),
            ("spr", "branches,UNC_CHA_CLOCKTICKS,uncore_imc_1/event=5,umask=0xf0/,task-clock"),
            ("skl", "MEM_TRANS_RETIRED.LOAD_LATENCY_GT_32:pp:period=100,cycles:H"),
            ("hsw", "MEM_UOPS_RETIRED.ALL_LOADS"),
            ("alderlake", "{cycles,branches},adl_grt::instructions"),
            ("zen4", "ex_ret_brn:G"), ("arm_n1", "cycles:k"), ("power9", "cycles,instructions"),
            ("netburst", "instructions"), ("montecito", "cycles"),
        ]
        for (pmu, events), rules in itertools.product(rows, ["hardware", "linux"]):
            with self.subTest(pmu=pmu, events=events, rules=rules):
                self.assert_same_result(pfmx.encode(events, pmu, rules=rules),
                                        command("encode", "--pmu", pmu, "--rules", rules, events))

    def test_plans_agree_with_the_command(self):
        channel = ",".join(f"uncore_imc/event=5,umask={mask}/" for mask in range(1, 7))
        rows = [
            ("hsw", f"{RIVALS[0]},r3c,{RIVALS[1]}"),
            ("alderlake", ",".join(f"branches:c={mask}" for mask in range(1, 10))),
            ("spr", f"{channel},{{branches,UNC_M_CAS_COUNT.RD}}"),
        ]
        for (pmu, events), rules in itertools.product(rows, ["hardware", "linux"]):
            with self.subTest(pmu=pmu, rules=rules):
                plan = pfmx.plan(events, pmu, always=["cycles"], effort=10, rules=rules)
                answer = command("plan", "--pmu", pmu, "--rules", rules, "--always=cycles", events)
                self.assertEqual((len(plan.runs), plan.lower_bound, plan.minimal, plan.distinct),
                                 (2, 2, True, answer["distinct"]))
                for run, wanted in zip(plan.runs, answer["runs"], strict=True):
                    self.assert_same_result(run, wanted)
                self.assertEqual(
                    [(place.typed, place.run, place.position) for place in plan.requested],
                    [(row["event"], row["run"], row["position"]) for row in answer["requested"]])

    def test_without_a_pmu_it_uses_the_hosts(self):
        answer = command("encode", "cycles")
        with warnings.catch_warnings(action="ignore"):
            try:
                self.assert_same_result(pfmx.encode("cycles"), answer)
                self.assertEqual(pfmx.detect()[0].name, answer["pmu"])
            except pfmx.Error as error:
                self.assertEqual(error.status, answer["error"])


class Tools(unittest.TestCase):
    def test_decoding(self):
        rows = [
            (0x3F24, "skl", "L2_RQSTS.MISS"),
            (0x523F24, "skl", "L2_RQSTS:MISS:k"),
            ("cpu/event=0x24,umask=0x3f/", "skl", "L2_RQSTS.MISS"),
            ({0x186: 0x513F24}, "skl", "L2_RQSTS:MISS:u"),
            ({"PERFEVTSEL1": 0x513F24}, "skl", "L2_RQSTS:MISS:u"),
            ("uncore_imc/event=5,umask=0xcf/", "spr", "UNC_M_CAS_COUNT.RD"),
        ]
        for value, pmu, name in rows:
            with self.subTest(value=value):
                self.assertIn(name, pfmx.decode(value, pmu).matches)

    def test_a_decoding_has_counters_and_fields(self):
        decoding = pfmx.decode({0x187: 0x513F24 | 1 << 40}, "skl")
        [counter], [register] = decoding.counters, decoding.registers
        self.assertEqual((decoding.matches, counter.counter, counter.nearest[0]),
                         ((), 1, "L2_RQSTS:MISS:u"))
        self.assertEqual((register.address, register.unexplained, dict(register.fields)["umask"]),
                         (0x187, 1 << 40, 0x3F))

    def test_a_list_has_a_decoding_for_each_value(self):
        decodings = pfmx.decode_all("{r3c,rc0},rc4", "skl")
        self.assertEqual([(own.typed, own.group) for own in decodings],
                         [("r3c", 0), ("rc0", 0), ("rc4", None)])

    def test_detection(self):
        rows = [("GenuineIntel-6-8F", ["spr"]), ("alderlake", ["adl_glc", "adl_grt"]),
                ("0x410fd0c0", ["arm_n1"])]
        for name, wanted in rows:
            with self.subTest(name=name):
                self.assertEqual([pmu.name for pmu in pfmx.detect(name)], wanted)
        [skylake] = pfmx.detect("skl", smt=False)
        self.assertEqual((skylake.general, skylake.fixed, skylake.counter_width, skylake.kind),
                         (tuple(range(8)), (16, 17, 18), 48, "core"))
        self.assertIn("spr_unc_imc", [pmu.name for pmu in pfmx.detect("spr", units=True)])

    def test_a_fallback_warns(self):
        with self.assertWarnsRegex(RuntimeWarning, "only the common events"):
            self.assertTrue(pfmx.Processor("GenuineIntel-6-FF").pmus()[0].fallback)
        with warnings.catch_warnings(action="error"), self.assertRaises(RuntimeWarning):
            pfmx.Processor("GenuineIntel-6-FF")

    def test_every_pmu_is_found_by_its_name(self):
        self.assertEqual({pmu.kind for pmu in pfmx.pmus()}, {"core"})
        self.assertGreater(len(pfmx.pmus(units=True)), len(pfmx.pmus()))
        for pmu in pfmx.pmus(units=True):
            self.assertEqual(pfmx.detect(pmu.name)[0].title, pmu.title)

    def test_a_listed_name_encodes_on_its_own_pmu(self):
        for name in "skx", "alderlake", "zen4", "power9":
            processor = pfmx.Processor(name)
            entries = processor.list_events(units=True)
            self.assertEqual({entry.pmu for entry in entries},
                             {pmu.name for pmu in processor.pmus(units=True)})
            for entry in entries:
                try:
                    self.assertEqual(processor.encode(entry.name).events[0].pmu, entry.pmu)
                except pfmx.Error as error:
                    self.assertFalse(error.status.startswith(("unknown", "syntax")), error)

    def test_search(self):
        entry = pfmx.search("L2_RQSTS miss", "skl")[0]
        self.assertEqual((entry.event, entry.mask, entry.code), ("L2_RQSTS", "MISS", 0x3F))
        self.assertIn("L2", entry.description)
        self.assertIn(entry, pfmx.list_events("skl"))
        self.assertIn(entry, pfmx.search_all("miss"))
        self.assertEqual(pfmx.search("UNC_M_CAS_COUNT", "spr"), ())
        self.assertEqual(pfmx.search("UNC_M_CAS_COUNT", "spr", units=True)[0].pmu, "spr_unc_imc")
        self.assertEqual({hit.pmu for hit in pfmx.search("branch", "alderlake")},
                         {"adl_glc", "adl_grt"})


class Refusals(unittest.TestCase):
    def refusal(self, function, *arguments, **options):
        with self.assertRaises(pfmx.Error) as caught:
            function(*arguments, **options)
        return caught.exception

    def test_statuses_and_messages(self):
        encode, plan, decode = pfmx.encode, pfmx.plan, pfmx.decode
        rows = [
            (encode, [], "skl", {}, "syntax", "no event"),
            (encode, "cycles\0:k", "skl", {}, "syntax", "NUL"),
            (encode, "cycles", "skl\0", {}, "syntax", "NUL"),
            (encode, "cycles\udc80", "skl", {}, "syntax", "surrogate"),
            (encode, "cyclés", "skl", {}, "unknown_event", "no event"),
            (encode, "cycles", "x" + "é" * 100, {}, "unknown_pmu", "no PMU"),
            (encode, "x" * 4097, "skl", {}, "limit", "4096 bytes"),
            (encode, itertools.repeat("cycles"), "skl", {}, "limit", "100000 events"),
            (encode, "cycles", "skll", {}, "unknown_pmu", "Did you mean skl"),
            (encode, "cycles", "skl", {"rules": "bsd"}, "bad_option", "rules: .* hardware, linux"),
            (encode, "cycles", "skl", {"levels": []}, "bad_option", "levels: .* one of: u, k"),
            (encode, "cycles", "skl", {"reserve": [32]}, "bad_option", "reserve: .* up to 31"),
            (encode, "cycles", "skl", {"counters": 2**32 + 4}, "bad_option", "from 1 to 32"),
            (encode, "cycles", "skl", {"counters": [2, 4]}, "bad_option", "not a number"),
            (encode, "cycles", "skl", {"counters": 30}, "bad_option", "skl does not have"),
            (encode, "cycles", None, {"cpuid": ROOT / "missing"}, "system", "missing: No such"),
            (plan, "branches}", "skl", {"always": "{cycles"}, "syntax", "{"),
            (plan, "cycles", "skl", {"effort": 2**32}, "bad_option", "effort"),
            (decode, -1, "skl", {}, "out_of_range", "from 0"),
            (decode, {0x186: 2**64}, "skl", {}, "out_of_range", "from 0"),
            (decode, "r3c\0", "skl", {}, "syntax", "NUL"),
            (decode, "r3c,rc0", "skl", {}, "bad_argument", "decode_all"),
            (decode, 0x3C, "alderlake", {}, "unknown_pmu", "core type"),
            (pfmx.search, "a " * 17, "skl", {}, "limit", "16 words"),
        ]
        for function, first, pmu, options, status, words in rows:
            with self.subTest(function=function.__name__, words=words):
                error = self.refusal(function, first, pmu, **options)
                self.assertEqual(error.status, status)
                self.assertRegex(str(error), words)

    def test_wrong_types(self):
        rows = [
            (pfmx.encode, b"cycles", "skl", {}, "events must be"),
            (pfmx.encode, None, "skl", {}, "events must be"),
            (pfmx.encode, ["cycles", 0x3C], "skl", {}, "an event must be a str"),
            (pfmx.encode, "cycles", ["skl"], {}, "pmu must be a str"),
            (pfmx.encode, "cycles", "skl", {"counters": 4.0}, "counters must be"),
            (pfmx.encode, "cycles", "skl", {"reserve": [None]}, "an item of reserve must be"),
            (pfmx.encode, "cycles", "skl", {"system_wide": "no"}, "True or False"),
            (pfmx.encode, "cycles", "skl", {"rule": "linux"}, 'no option "rule"'),
            (pfmx.plan, "cycles", "skl", {"effort": 1.5}, "integer"),
            (pfmx.decode, True, "skl", {}, "a value must be"),
            (pfmx.search, ["l2"], "skl", {}, "words must be a str"),
        ]
        for function, first, pmu, options, words in rows:
            with self.subTest(words=words), self.assertRaisesRegex(TypeError, words):
                function(first, pmu, **options)

    def test_a_mock_in_place_of_the_class_is_refused_and_not_kept(self):
        with mock.patch("pfmx.Processor"), self.assertRaisesRegex(TypeError, "replaced"):
            pfmx.detect("rkl")
        self.assertEqual(pfmx.encode("branches", "rkl").events[0].perf.config, 0xC4)

    def test_an_iterators_own_exception_comes_through(self):
        with self.assertRaises(KeyError):
            pfmx.encode(({0: "cycles"}[key] for key in range(2)), "skl")

    def test_culprits_are_a_minimal_conflict(self):
        for function in pfmx.encode, pfmx.plan:
            error = self.refusal(function, f"{{{RIVALS[0]},cycles,{RIVALS[1]}}}", "hsw")
            self.assertEqual((error.status, list(error.culprits)), ("no_assignment", RIVALS))

    def test_an_error_names_other_pmus_and_survives_pickling(self):
        error = pickle.loads(pickle.dumps(self.refusal(pfmx.encode, "L1D_CACHE_REFILL", "skl")))
        self.assertEqual((error.status, error.culprits), ("unknown_event", ("L1D_CACHE_REFILL",)))
        self.assertIn("arm_n1", error.other_pmus)


def one_of_each_call():
    return (pfmx.plan(RIVALS, "hsw"), pfmx.encode("{cycles,branches:period=9}", "alderlake"),
            pfmx.decode(0x3F24, "skl", smt=False), pfmx.search("l2 miss", "core"),
            pfmx.detect("skl"))


class Labelled(pfmx.Processor):
    pass


class Objects(unittest.TestCase):
    def test_results_are_values(self):
        first, second = one_of_each_call(), one_of_each_call()
        for other in second, pickle.loads(pickle.dumps(first)), copy.deepcopy(first):
            self.assertEqual((first, hash(first), repr(first)), (other, hash(other), repr(other)))
        self.assertNotEqual(pfmx.encode("cycles", "skl"), pfmx.encode("cycles:k", "skl"))
        with self.assertRaises(AttributeError):
            first[1].pmcs[0].value = 0
        with self.assertRaises(TypeError):
            pfmx.Result()

    def test_a_result_outlives_its_processor_and_later_calls(self):
        result = pfmx.Processor("alderlake", levels="k").encode("branches,cpu_atom/r3c,name=own/")
        pfmx.Processor("spr", levels="u").encode(["UNC_M_CAS_COUNT.RD", "L2_RQSTS.MISS"])
        self.assertEqual([(event.pmu, event.typed, event.label) for event in result.events],
                         [("adl_glc", "branches", None), ("adl_grt", "branches", None),
                          ("adl_grt", "cpu_atom/r3c,name=own/", "own")])
        self.assertRegex(result.events[0].name, "^adl_glc::.*:k$")
        self.assertEqual(result.pmcs[0].value, 0x5200C4)
        self.assertIs(result.events, result.events)

    def test_a_processor_is_copied_and_pickled_with_its_options(self):
        first = Labelled("skl", levels="k", reserve=(number for number in (0, 1)))
        first.label = "mine"
        for other in copy.copy(first), copy.deepcopy(first), pickle.loads(pickle.dumps(first)):
            [pmc] = other.encode("L2_RQSTS.MISS").pmcs
            self.assertEqual((type(other), other.label, pmc.address, pmc.value),
                             (Labelled, "mine", 0x188, 0x523F24))
        encode = pickle.loads(pickle.dumps(pfmx.Processor("skl").encode))
        self.assertEqual(encode("L2_RQSTS.MISS").pmcs[0].value, 0x513F24)

    def test_the_stub_has_every_attribute_with_its_type(self):
        plan, result, decoding, entries, pmus = one_of_each_call()
        samples = {type(sample).__name__: sample for sample in (
            plan, plan.requested[0], result, result.events[0], result.events[0].perf,
            result.pmcs[0], decoding, decoding.counters[0], decoding.registers[0], entries[0],
            pmus[0])}
        stub = ast.parse((ROOT / "src/python/pfmx/_native.pyi").read_text())
        classes = {node.name: {row.target.id: ast.unparse(row.annotation)
                               for row in node.body if isinstance(row, ast.AnnAssign)}
                   for node in stub.body if isinstance(node, ast.ClassDef) and node.decorator_list}
        self.assertEqual(classes.keys(), samples.keys())
        for name, sample in samples.items():
            self.assertEqual({key for key in dir(sample) if key[0] != "_"}, set(classes[name]))
            for key, annotation in classes[name].items():
                value = getattr(sample, key)
                self.assertIn(repr(value) if value is None or "Literal" in annotation
                              else type(value).__name__, annotation, f"{name}.{key}")

    def test_an_iterable_of_events_may_itself_encode(self):
        def names():
            for name in "L2_RQSTS.MISS", "branches":
                yield pfmx.encode(name, "skl").events[0].name

        self.assertEqual([pmc.value for pmc in pfmx.encode(names(), "skl").pmcs],
                         [0x513F24, 0x5100C4])

    def test_threads_get_their_own_answers(self):
        skylake = pfmx.Processor("skl")

        def work(mask):
            event = f"L2_RQSTS.MISS:c={mask}"
            with self.assertRaises(pfmx.Error) as caught:
                skylake.plan("{" + ",".join(f"{event}{digit}" for digit in range(5)) + "}")
            return (skylake.encode(event).pmcs[0].value, skylake.plan(event).runs[0].pmcs[0].value,
                    caught.exception.culprits[0])

        self.addCleanup(sys.setswitchinterval, sys.getswitchinterval())
        sys.setswitchinterval(1e-6)
        masks = [*range(1, 25)] * 10
        with ThreadPoolExecutor(8) as pool:
            self.assertEqual(list(pool.map(work, masks)),
                             [(*[mask << 24 | 0x513F24] * 2, f"L2_RQSTS.MISS:c={mask}0")
                              for mask in masks])

    @unittest.skipUnless(sys.getallocatedblocks(), "Python's own allocator is off")
    def test_calls_leak_no_objects(self):
        def blocks_after(count):
            for _ in range(count):
                repr(pickle.loads(pickle.dumps(one_of_each_call())))
                self.assertRaises(pfmx.Error, pfmx.encode, "L2_RQSTS.MIS", "skl")
            gc.collect()
            sys._clear_type_cache()
            return sys.getallocatedblocks()

        before = blocks_after(5)
        self.assertLess(blocks_after(100) - before, 50)

    @unittest.skipUnless(hasattr(ctypes.CDLL(None), "mallinfo2"), "it needs glibc's mallinfo2")
    def test_refused_options_leak_no_memory(self):
        class Heap(ctypes.Structure):
            _fields_ = [("before", ctypes.c_size_t * 7), ("in_use", ctypes.c_size_t),
                        ("after", ctypes.c_size_t * 2)]

        mallinfo = ctypes.CFUNCTYPE(Heap)(("mallinfo2", ctypes.CDLL(None)))

        def bytes_after(count, options):
            for _ in range(count):
                self.assertRaises(pfmx.Error, pfmx.Processor, "skl", **options)
            gc.collect()
            return mallinfo().in_use

        for options in {"smt": "x"}, {"lbr": "x"}, {"lbr": "suppress=x"}:
            with self.subTest(options=options):
                before = bytes_after(50, options)
                self.assertLess(bytes_after(1000, options) - before, 8000)


class Guide(unittest.TestCase):
    def test_its_examples_print_what_it_shows(self):
        page = re.sub(r"^```.*", "", (ROOT / "docs/python.md").read_text(), flags=re.M)
        test = doctest.DocTestParser().get_doctest(page, {}, "python.md", "docs/python.md", 0)
        failed, attempted = doctest.DocTestRunner(verbose=False).run(test)
        self.assertEqual(failed, 0)
        self.assertGreater(attempted, 10)
