"""showevtinfo and check_events, whose layouts are libpfm 3.10's."""

import itertools
import json
import re

from tests.cmd.commands import REFUSED, WRONG_USAGE, CommandTest, run

CORE = "showevtinfo --pmu core "


class Showevtinfo(CommandTest):
    def test_the_layout(self):
        self.assertRegex(self.output("showevtinfo x87_ops", LIBPFM_FORCE_PMU="36"), (
            r"\APMU model: Intel Core\n"
            r"#-----------------------------\n"
            r"Name     : X87_OPS_RETIRED\n"
            r"Desc     : \w.+\n"
            r"Code     : 0xc1\n"
            r"Counters : \[ 0 1 \]\n"
            r"Umask-00 : 0x01 : \[FXCH\] : \w.+\n"
            r"Umask-01 : 0xfe : \[ANY\] : \w.+\n\Z"))

    def test_patterns_and_sorting(self):
        rows = [
            ("'^fp_as.*t$'", "FP_ASSIST"),
            (r"'^\(mul\|div\)$' '^MUL$'", "MUL DIV"),
            ("x87_ops ^fp_assist", "X87_OPS_RETIRED FP_ASSIST"),
            ("-s x87_ops ^div ^fp_assist", "FP_ASSIST DIV X87_OPS_RETIRED"),  # 0x11, 0x13, 0xc1
            ("-s -m f x87_ops ^div ^fp_assist", "X87_OPS_RETIRED FP_ASSIST DIV"),
            ("-sm0xf0 x87_ops ^div ^fp_assist", "DIV FP_ASSIST X87_OPS_RETIRED"),
            ("X87_OPS_RETIRED.ANY:k", "X87_OPS_RETIRED"),
        ]
        for arguments, names in rows:
            with self.subTest(arguments=arguments):
                self.assertEqual(self.output(f"{CORE}-L {arguments}").splitlines(), names.split())

    def test_names_are_upper_case_only_in_the_classic_layouts(self):
        line = "showevtinfo --pmu zen4 '^ex_ret_instr$' "
        self.assertEqual(self.output(line + "-L"), "EX_RET_INSTR\n")
        self.assertEqual(self.output(line + "--names"), "ex_ret_instr\n")

    def test_json(self):
        [event] = self.answer("showevtinfo --pmu hsw --json ^L1D_PEND_MISS")["events"]
        masks = {mask["name"]: mask for mask in event["masks"]}
        self.assertEqual((event["code"], event["needs_mask"]), ("0x48", True))
        self.assertEqual((masks["PENDING"]["counters"], masks["PENDING"]["fixed"]), ([2], []))
        self.assertRegex(masks["PENDING"]["description"], r"\w+ \w+")

    def test_presets_msr_values_and_errata(self):
        """The values are those of Intel's list for Skylake."""
        nothing = {"cmask": 0, "invert": False, "edge": False, "any_thread": False, "equal": False,
                   "extra": "0x0", "errata": None, "refusal": None}
        rows = [
            ("CYCLE_ACTIVITY.STALLS_TOTAL", "Presets  : cmask=4", {"cmask": 4}),
            ("UOPS_ISSUED.STALL_CYCLES", "Presets  : cmask=1 inv", {"cmask": 1, "invert": True}),
            ("MACHINE_CLEARS.COUNT", "Presets  : cmask=1 edge", {"cmask": 1, "edge": True}),
            ("INT_MISC.RECOVERY_CYCLES_ANY", "Presets  : any", {"any_thread": True}),
            ("OFFCORE_RESPONSE.DEMAND_DATA_RD.ANY_RESPONSE", "MSR value: 0x10001",
             {"extra": "0x10001"}),
            ("MEM_TRANS_RETIRED.LOAD_LATENCY_GT_32", "MSR value: 0x20", {"extra": "0x20"}),
            ("FRONTEND_RETIRED.DSB_MISS", "MSR value: 0x11", {"extra": "0x11"}),
            ("LONGEST_LAT_CACHE.MISS", "Errata   : SKL057", {"errata": "SKL057"}),
        ]
        for name, text, keys in rows:
            with self.subTest(name):
                event, mask = name.split(".", 1)
                line = f"showevtinfo --pmu skl ^{event}$"
                self.assertRegex(self.output(line), rf"\[{mask}\] : .*\n {{11}}{text}\n(?! )")
                [shown] = self.answer(line + " --json")["events"]
                [entry] = [entry for entry in shown["masks"] if entry["name"] == mask]
                self.assertEqual({key: entry[key] for key in nothing}, nothing | keys)

    def test_a_refused_event_says_why_and_is_no_name_to_use(self):
        line = "showevtinfo --pmu netburst ^b2b_cycles "
        [event] = self.answer(line + "--json")["events"]
        self.assert_fails("pfmx encode --pmu netburst b2b_cycles", REFUSED, event["refusal"])
        self.assertIn(f"\nRefused  : {event['refusal']}\n", self.output(line + "--details"))
        self.assertEqual(self.output(line + "--names"), "")
        self.assertNotIn("int128_clm", self.output("showevtinfo --pmu zen5 --search int128 -L"))

    def test_the_pmus_of_libpfm_3_10_get_no_new_lines_unasked(self):
        for pmu in "core", "coreduo", "atom", "nhm", "wsm", "netburst":
            with self.subTest(pmu):
                self.assertNotRegex(self.output(f"showevtinfo --pmu {pmu}"),
                                    r"\n(?!#-|Name |Desc |Code |Counters |Umask-).")

    def test_smt_changes_the_counters(self):
        self.assertIn("[ 0 1 2 3 4 5 6 7 ]", self.output("showevtinfo --pmu skl --smt off ^L2_RQ"))

    def test_what_a_revision_lacks_is_left_out(self):
        early, late = (set(self.output(f"showevtinfo --pmu amd64_k8_rev{revision} --names").split())
                       for revision in "bg")
        self.assertLess(early, late)

    def test_every_listed_name_encodes_or_wants_its_complement(self):
        wants = "a request and a response|a value in its extra MSR|it must follow the event"
        for pmu in "core", "amd64_k8_revb", "skl", "zen4", "arm_n1", "montecito", "zen5", "glp":
            with self.subTest(pmu=pmu):
                names = self.output(f"showevtinfo --pmu {pmu} --names")
                self.assertIn("\ncycles\n", names)
                done = run(f"pfmx encode --pmu {pmu} --batch --json", names.encode())
                answers = [*map(json.loads, done.stdout.splitlines())]
                self.assertEqual(len(answers), names.count("\n"))
                self.assertEqual([answer["message"] for answer in answers if "error" in answer
                                  and not re.search(wants, answer["message"])], [])

    def test_failures(self):
        rows = [
            ("x87 zzzzzz", REFUSED, 'no event of core matches "zzzzzz"'),
            ("r1234", REFUSED, "no event"),
            ("'a\\('", WRONG_USAGE, 'pattern "a\\("'),
            ("-m zz", WRONG_USAGE, "not a hex number"),
            ("-L --json", WRONG_USAGE, "only one of"),
        ]
        for arguments, status, words in rows:
            with self.subTest(arguments=arguments):
                self.assertEqual(self.assert_fails(CORE + arguments, status, words).stdout, "")
        self.assertEqual(self.answer(CORE + "--json zzzzzz", REFUSED)["error"], "unknown_event")


class CheckEvents(CommandTest):
    def test_the_layout_and_the_verbose_lines(self):
        done = run("check_events INSTRUCTIONS_RETIRED UNHALTED_CORE_CYCLES",
                   LIBPFM_FORCE_PMU="36", LIBPFM_VERBOSE="1")
        self.assertEqual(done.stdout,
                         "PMU model: Intel Core\n5 counters available\nPMC16=0xaa\nPMD16\nPMD17\n")
        self.assertIn("[FIXED_CTRL(pmc16)=0xaa pmi0=1 en0=0x2 pmi1=1 en1=0x2 pmi2=1 en2=0x0] ",
                      done.stderr)

    def test_events_and_options(self):
        rows = [
            ("", "PMC16=0xaa PMD17 PMD16"),
            ("--unavail 16", "PMC0=0x51003c PMC1=0x5100c0 PMD0 PMD1"),
            ("--reserve 0 --levels k X87_OPS_RETIRED.ANY", "PMC1=0x52fec1 PMD1"),
            ("-f -", "PMC0=0x51fec1 PMD0"),
        ]
        for arguments, want in rows:
            with self.subTest(arguments=arguments):
                output = self.output(f"check_events {arguments}", LIBPFM_FORCE_PMU="36",
                                     stdin=b"X87_OPS_RETIRED:ANY\r\n")
                self.assertEqual(output.splitlines()[2:], want.split())

    def test_it_works_on_every_pmu_of_the_classic_api(self):
        for pmu in self.answer("pfmx pmus --json")["pmus"]:
            with self.subTest(pmu=pmu["name"]):
                line = f"check_events --pmu {pmu['name']}"
                if pmu["family"] in ("apple", "power", "riscv", "s390"):
                    self.assert_fails(line, REFUSED, "the classic API does not offer")
                    continue
                output = self.output(line)
                self.assertEqual(len(set(re.findall(r"^PMD\d+$", output, re.M))), 2)

    def test_a_conflict_is_explained_in_every_order(self):
        events = ["PAGE_WALKS:COUNT", "FP_ASSIST", "RS_UOPS_DISPATCHED_CYCLES:PORT_0"]
        for order in itertools.permutations(events):
            with self.subTest(order=order):
                done = self.assert_fails(["check_events", "--pmu", "core", *order], REFUSED,
                                         "{}, {} and {}".format(*order))
                self.assertNotIn("PMC", done.stdout)

    def test_failures(self):
        rows = [
            ("SSE_PRE_MISS", REFUSED, "NTA, L1, L2"),
            ("X87_OPS_RETIRED", REFUSED, "no default masks"),
            ("cycles zzzzzz", REFUSED, "zzzzzz ^~~~~~"),
            ("cycles:k", REFUSED, 'try "pfmx encode"'),
            ("MUL " * 600, REFUSED, "MUL"),
            ("-f /nonexistent", REFUSED, "No such file"),
            ("-f a -f b", WRONG_USAGE, "given twice"),
            ("--levels u,h", WRONG_USAGE, "no hypervisor level"),
        ]
        for arguments, status, words in rows:
            with self.subTest(arguments=arguments[:40]):
                self.assert_fails(f"check_events --pmu core {arguments}", status, words)
