"""pfmx encode: what it prints, and that each option reaches the registers.

Register values are put together here from the fields in the vendors' manuals.
"""

import itertools
import json

from tests.cmd.commands import REFUSED, WRONG_USAGE, CommandTest, registers, run, unwrapped

ENCODE = "pfmx encode --json --pmu "
USER, KERNEL = 8, 1
LATENCY = "MEM_TRANS_RETIRED.LOAD_LATENCY_GT_32"


class Json(CommandTest):
    def test_a_general_counter(self):
        perf = {"config": "0x3f24", "config1": "0x0", "exclude_user": False, "exclude_kernel": True,
                "exclude_hv": True, "exclude_host": False, "exclude_guest": False, "precise_ip": 0,
                "pmu": "cpu", "type": 4}
        self.assertEqual(self.answer(ENCODE + "skl l2_rqsts.miss"), {
            "pmu": "skl",
            "events": [{"name": "L2_RQSTS:MISS:u", "counter": 0, "counters": [0, 1, 2, 3],
                        "fixed": [], "perf": perf}],
            "pmcs": [{"num": 0, "name": "PERFEVTSEL0", "addr": "0x186", "value": "0x513f24"}],
            "pmds": [{"num": 0, "name": "PMC0", "addr": "0xc1", "rdpmc": "0x0"}],
            "enable": [{"name": "PERF_GLOBAL_CTRL", "addr": "0x38f", "value": "0x1"}],
            "overflow": [], "needs_pebs_buffer": False, "needs_svm": False, "sibling_idle": [],
        })

    def test_golden_cove_gets_a_helper_for_load_latency(self):
        for levels, name, select in ("", "r8203:u", 0x518203), (":k:mh", "r8203:k:mh", 0x528203):
            with self.subTest(levels=levels):
                answer = self.answer(f"{ENCODE}spr {LATENCY}{levels}")
                own, helper = answer["events"]
                self.assertNotIn("added", own)
                self.assertEqual((helper["name"], helper["added"], helper["perf"]["config"]),
                                 (name, True, "0x8203"))
                self.assertEqual(registers(answer["pmcs"])[helper["counter"]], select)
                self.assertEqual(answer["pmds"][1]["num"], helper["counter"])
        events = self.answer(f"{ENCODE}spr r8203 {LATENCY}")["events"]
        self.assertEqual([(event["counter"], "added" in event) for event in events],
                         [(0, False), (1, False)])

    def test_a_guest_or_host_bit_needs_svm(self):
        rows = [("cycles:H", 1 << 41), ("cycles:G", 1 << 40), ("r76:uGH", 0),
                ("--lacks svm cycles:H", 0)]
        for line, bit in rows:
            with self.subTest(line=line):
                answer = self.answer(f"{ENCODE}zen4 {line}")
                self.assertEqual((registers(answer["pmcs"]), answer["needs_svm"]),
                                 ({0: 0x510076 | bit}, bit != 0))

    def test_counters_that_leak_to_the_sibling(self):
        for target, idle in ("hsw", [1]), ("hsw --smt off", []), ("bdw", []):
            with self.subTest(target=target):
                answer = self.answer(f"{ENCODE}{target} branches MEM_LOAD_UOPS_RETIRED.L1_HIT")
                self.assertEqual(answer["sibling_idle"], idle)

    def test_an_attr_that_linux_would_miscount_says_so(self):
        answer = self.answer(ENCODE + "zen3 ls_alloc_mab_count cycles")
        self.assertEqual(registers(answer["pmcs"]), {1: 0xf004000ff, 0: 0x51005f, 2: 0x510076})
        self.assertIn("merge pair", answer["events"][0]["perf"]["refusal"])
        self.assertNotIn("refusal", answer["events"][1]["perf"])

    def test_uncore_events_enable_only_the_uncore(self):
        answer = self.answer(ENCODE + "nhm UNC_CLK_UNHALTED UNC_LLC_HITS:READ")
        self.assertEqual([(row["addr"], row["value"]) for row in answer["enable"]],
                         [("0x391", "0x100000001")])

    def test_fixed_counters_are_numbered_from_zero(self):
        for pmu, counter, fixed, rdpmc in ("skl", 17, [1], "0x40000001"), ("arm_n1", 31, [0], None):
            with self.subTest(pmu=pmu):
                answer = self.answer(ENCODE + pmu + " cycles")
                event = answer["events"][0]
                self.assertEqual((event["counter"], event["fixed"], answer["pmds"][0]["rdpmc"]),
                                 (counter, fixed, rdpmc))
                self.assertNotIn(counter, event["counters"])

    def test_what_does_not_exist_is_null(self):
        self.assertIsNone(self.answer(ENCODE + "arm_n1 instructions")["pmcs"][0]["addr"])
        event = self.answer(ENCODE + "itanium2 CPU_CYCLES")["events"][0]
        self.assertEqual((event["perf"], event["counters"]), (None, [4, 5, 6, 7]))

    def test_the_frontend_register_and_pebs(self):
        answer = self.answer(ENCODE + "skl FRONTEND_RETIRED.L1I_MISS:pp")
        written = {pmc["addr"]: pmc["value"] for pmc in answer["pmcs"]}
        self.assertEqual((written["0x3f7"], written["0x3f1"]), ("0x12", "0x1"))
        self.assertTrue(answer["needs_pebs_buffer"])

    def test_a_cover_says_how_far_it_overshoots(self):
        line = "itanium --code-range start=0x1010,end=0x1ff0 --data-range start=0x8000,end=0x9000"
        for _ in range(3):
            line += " --code-range start=0x4000,end=0x4100,levels=k"
        answer = self.answer(ENCODE + line)
        self.assertEqual(answer["code"]["ranges"][0], {
            "start": "0x1010", "end": "0x1ff0", "early": "0x10", "late": "0x10", "pairs": [0]})
        self.assertEqual(answer["code"]["ranges"][3]["pairs"], [3])
        self.assertEqual(registers(answer["code"]["registers"])[7], KERNEL << 56 | 2**56 - 0x100)
        self.assertEqual(registers(answer["data"]["registers"]),
                         {0: 0x8000, 1: USER << 56 | 2**56 - 0x1000})


class Options(CommandTest):
    def test_target_options_move_events(self):
        rows = [
            ("core INSTRUCTIONS_RETIRED UNHALTED_CORE_CYCLES", [16, 17]),
            ("core --unavail 16 INSTRUCTIONS_RETIRED UNHALTED_CORE_CYCLES", [0, 1]),
            ("skl --reserve 17,0-1 cycles", [2]),
            ("skl --reserve '17, 0' --reserve 1 cycles", [2]),
            ("skl --smt OFF --reserve 0-3 branches", [4]),
            ("skl --fixed-counters 0 cycles instructions", [0, 16]),
            ("skl --fixed-counters none instructions", [0]),
            ("netburst --unavail 0-127 cycles", None),
            ("skl --smt on --reserve 0-3 branches", None),
            ("skl --counters 1 branches branch-misses", None),
            ("ia64 --firmware-cycles code=0x12,counters=0x40 CPU_CYCLES", [6]),
            ("ia64 --firmware-retired code=8,counters=0x80 instructions", [7]),
        ]
        for line, counters in rows:
            with self.subTest(line=line):
                answer = self.answer(ENCODE + line, 0 if counters else REFUSED)
                if counters:
                    self.assertEqual([event["counter"] for event in answer["events"]], counters)
                else:
                    self.assertEqual(answer["error"], "no_assignment")

    def test_options_set_register_bits(self):
        rows = [
            ("skl --levels k branches", 0, 0x5200c4),
            ("skl --levels u,k branches", 0, 0x5300c4),
            ("skl --levels k branches:u", 0, 0x5100c4),
            ("arm_n1 --kernel-el 1 INST_RETIRED:k", 0, 0x40000008),
            ("arm_n1 --kernel-el 2 INST_RETIRED:k", 0, 0x48000008),
            ("arm_n1 --kernel-el 2 INST_RETIRED", 0, 0x80000008),
            ("nhm --lbr", 30, 1),
            ("nhm --lbr=levels=k,suppress=conditional+far", 30, 2 | 1 << 2 | 1 << 8),
            ("nhm --lbr=levels=u+k,suppress=relative-call+return+relative-jump", 30, 0xa8),
            ("nhm --lbr=levels=u+k,suppress=indirect-call+indirect-jump", 30, 0x50),
            ("amd64_fam15h --ibs-fetch period=4096,randomize", 6, 0x100 | 1 << 48 | 1 << 57),
            ("amd64_fam15h --ibs-op period=0x200,uops --ibs-fetch period=16", 7, 0xa0020),
            ("itanium2 --system-wide CPU_CYCLES", 4, 0x1228 | 1 << 6),
            ("itanium2 --levels plm1+plm2 CPU_CYCLES", 4, 0x1226),
            ("itanium2 --iear mode=tlb,umask=5,ism=ia32,levels=k", 10, KERNEL | 5 << 5 | 1 << 14),
            ("itanium2 --dear mode=alat,umask=3,ism=ia64", 11, USER | 2 << 7 | 3 << 16 | 2 << 24),
            ("itanium2 --branch-trace tm=1,ptm=2,ppm=3,ds=1,brt=2", 12,
             USER | 1 << 7 | 1 << 8 | 2 << 10 | 3 << 12 | 2 << 14),
            ("itanium --branch-trace tar=1,bac=1,levels=k", 12, KERNEL | 1 << 7 | 1 << 15),
            ("itanium --branch-trace tac=1", 12, USER | 1 << 14),
            ("montecito --ipear=delay=9,levels=k", 42, KERNEL | 4 << 8 | 9 << 11),
            ("itanium --matcher1 slots=m+b,match=5,mask=6", 8, 9 << 60 | 5 << 33 | 6 << 3),
            ("itanium --matcher2 slots=i+f,raw=0x18", 9, 6 << 60 | 0x18),
            ("itanium2 --matcher-control CPU_CYCLES", 15, 0xffffffff),
            ("itanium2 --code-range start=0x4000,end=0x4400", 14, 0xd34 | 1 << 13),
            ("itanium2 --code-range start=0x4000,end=0x4400 --code-flags no-fine-mode", 14, 0xdb4),
            ("itanium2 --code-flags invert --code-range start=0x4000,end=0x4400", 8,
             0xffffffff3ffffffe),
        ]
        for line, pmc, value in rows:
            with self.subTest(line=line):
                written = registers(self.answer(ENCODE + line)["pmcs"])
                self.assertEqual(hex(written[pmc]), hex(value))

    def test_addresses(self):
        for pmu, kind, address in ("arl_lnc", "v6", "0x1901"), ("lnl_lnc", "classic", "0x186"):
            with self.subTest(pmu=pmu):
                answer = self.answer(f"{ENCODE}{pmu} --addresses {kind} branches")
                self.assertEqual(answer["pmcs"][0]["addr"], address)

    def test_what_the_processor_lacks(self):
        answer = self.answer(ENCODE + "ix86arch --lacks global-control cycles")
        self.assertEqual(answer["enable"], [])
        for option, event in [("skl --lacks tsx", "branches:intx"),
                              ("skl --lacks any-thread", "branches:t"),
                              ("zen4 --lacks svm", "cycles:G"),
                              ("p650 --lacks sscofpmf", "r200:u"),
                              ("power9 --revision 2.2", "r4003c"),
                              ("ix86arch --absent-events 0x20", "branches")]:
            with self.subTest(option=option):
                self.answer(f"{ENCODE}{option.split()[0]} {event}")
                answer = self.answer(f"{ENCODE}{option} {event}", REFUSED)
                self.assertEqual(answer["events"], [event])

    def test_a_core_may_have_more_than_its_table(self):
        self.answer(ENCODE + "u74 r200:u", REFUSED)
        answer = self.answer(ENCODE + "u74 --has sscofpmf r200:u")
        self.assertEqual(registers(answer["pmcs"]), {3: 1 << 62 | 1 << 61 | 0x200})

    def test_early_netburst_has_one_escr_for_ioq_allocation(self):
        events = "IOQ_allocation:ALL_READ IOQ_allocation:ALL_WRITE"
        self.answer(f"{ENCODE}netburst {events}")
        answer = self.answer(f"{ENCODE}netburst --lacks second-ioq {events}", REFUSED)
        self.assertEqual(answer["error"], "no_assignment")

    def test_options_join_a_detected_target(self):
        answer = self.answer("pfmx encode --json --lacks svm cycles:H", host="AuthenticAMD-25-11")
        self.assertEqual(registers(answer["pmcs"]), {0: 0x510076})

    def test_options_that_the_pmu_rules_out_are_refused(self):
        for line in ["arm_n1 --lbr", "skl --counters 9", "skl --fixed-counters 20",
                     "skl --addresses v6", "skl --kernel-el 2", "amd64_fam15h --ibs-op period=17"]:
            with self.subTest(line=line):
                self.assertEqual(self.answer(f"{ENCODE}{line} cycles", REFUSED)["error"],
                                 "bad_option")

    def test_bad_values_are_wrong_usage(self):
        rows = [
            ("--smt maybe", '--smt: "maybe" is not one of: on, off'),
            ("--revision 2", '"2" is not a revision such as 2.2'),
            ("--has sscofpmf --lacks sscofpmf", "name the same feature"),
            ("--kernel-el 3", '"3" is not one of: 1, 2'),
            ("--levels u,", '"" is not one of: u, k'),
            ("--counters 0", "not a number from 1 to 32"),
            ("--counters -1", "not a number"),
            ("--counters 4x", "not a number"),
            ("--reserve 32", "numbers up to 31"),
            ("--reserve 0x3", "numbers up to 31"),
            ("--reserve 3-1", "numbers up to 31"),
            ("--unavail 1,", "numbers up to 127"),
            ("--ibs-op period=0x100000000", "not a number"),
            ("--iear umask=0x10000000000000000", "not a number"),
            ("--ibs-op uops", "period= is missing"),
            ("--ibs-op period", "period needs a value"),
            ("--ibs-op period=16,uops=0", "uops takes no value"),
            ("--ibs-op period=16,period=32", "period is given twice"),
            ("--ibs-op speed=1", '"speed=1" is not one of its settings: period, uops'),
            ("--lbr --lbr", "--lbr: given twice"),
            ("-f a -f b", "--file: given twice"),
            ("--firmware-cycles code=1,counters=0", "must have a bit set"),
            ("--code-range start=0,end=16 " * 5, "at most 4 ranges"),
            ("--batch", "takes no events"),
        ]
        for options, words in rows:
            with self.subTest(options=options):
                done = self.assert_fails(f"{ENCODE}skl {options} cycles", WRONG_USAGE, words)
                self.assertEqual(done.stdout, "")
        self.assert_fails(ENCODE + "skl", WRONG_USAGE, "name at least one event")


class Refusals(CommandTest):
    def test_a_conflict_is_refused_in_every_order(self):
        events = ["page_walks:count", "FP_ASSIST", "RS_UOPS_DISPATCHED_CYCLES.PORT_0"]
        for order in itertools.permutations(events):
            with self.subTest(order=order):
                answer = self.answer(f"{ENCODE}core {' '.join(order)} ref-cycles", REFUSED)
                self.assertEqual((answer["error"], answer["events"]), ("no_assignment", [*order]))

    def test_a_missing_companion_is_a_refusal(self):
        answer = self.answer(ENCODE + "arm_n1 CHAIN", REFUSED)
        self.assertEqual((answer["error"], answer["events"]), ("missing_companion", ["CHAIN"]))

    def test_an_added_event_is_never_a_culprit(self):
        for line in f"--reserve 0,2-3 {LATENCY} --counters 4", f"branches {LATENCY}":
            with self.subTest(line=line):
                answer = self.answer(f"{ENCODE}spr {line}", REFUSED)
                self.assertEqual(answer["error"], "no_assignment")
                self.assertLessEqual(set(answer["events"]), {"branches", LATENCY})

    def test_the_faulty_part_is_marked(self):
        long_event = "L2_RQSTS" + ":u" * 100 + ":zzz" + ":u" * 100
        rows = [
            ("skl", "L2_RQSTS.zzzzzzzz:u", "zzzzzzzz"),
            ("skl", "branches:c=256", "256"),
            ("skl", "hsw::cycles", "hsw"),
            ("skl", long_event, "zzz"),
            ("skl --lacks tsx", "branches:intx", "branches:intx"),
        ]
        for pmu, event, part in rows:
            with self.subTest(event=event):
                lines = run(f"pfmx encode --pmu {pmu} cycles {event}").stderr.splitlines()
                at = next(i for i, line in enumerate(lines) if line.lstrip().startswith("^"))
                marked = "".join(c for c, mark in zip(lines[at - 1], lines[at]) if mark != " ")
                self.assertEqual(marked, part)
                self.assertLessEqual(len(lines[at - 1]), 100)
                answer = self.answer(f"{ENCODE}{pmu} cycles {event}", REFUSED)
                self.assertEqual(answer["events"], [event])
                self.assertEqual(event[answer["offset"]:][:answer["length"]], marked)

    def test_any_bytes_stay_text(self):
        rows = [
            (b"a\\b\x1b\x7f", "a\\b\x1b\x7f"),
            (b'cpu/"/', 'cpu/"/'),
            ("é€😀".encode(), "é€😀"),
            (b"\xff\xc3", "\ufffd" * 2),
            (b"\xe0\x80\x80\xed\xa0\x80\xf4\x90\x80\x80\xf0\x80", "\ufffd" * 12),
        ]
        for typed, shown in rows:
            with self.subTest(typed=typed):
                done = run(["pfmx", "encode", "--pmu", "skl", "--json", typed])
                self.assertEqual(json.loads(done.stdout)["events"], [shown])
                text = run(["pfmx", "encode", "--pmu", "skl", typed]).stderr
                self.assertRegex(text, r"\A[ -~\n]+\Z")


class Tables(CommandTest):
    def rows(self, line):
        output = self.output("pfmx encode --pmu " + line)
        self.assertLessEqual(max(map(len, output.splitlines())), 100)
        self.assertNotIn(" \n", output)
        return [row.split() for row in output.splitlines()]

    def test_everything_of_the_result_is_shown(self):
        rows = [
            ("skl cycles:k:mg", "UNHALTED_CORE_CYCLES:k:mg 17 0-3,17 config=0x3c exclude_user"),
            ("skl cycles", "pmc16 FIXED_CTRL 0x38d"),
            ("skl cycles", "enable PERF_GLOBAL_CTRL 0x38f 0x200000000"),
            ("skl cycles", "pmd17 FIXED_CTR1 0x30a 0x40000001"),
            ("skl FRONTEND_RETIRED.L1I_MISS:pp", "config1=0x12 precise_ip=2"),
            ("skl FRONTEND_RETIRED.L1I_MISS:pp", "PEBS buffer"),
            (f"spr {LATENCY}", "r8203:u (added)"),
            (f"spr {LATENCY}", "0x518203"),
            ("icl topdown-be-bound", "topdown-be-bound:u 0 - - config=0x8300"),
            ("icl topdown-be-bound", "pmd128 PERF_METRICS[31:24] 0x329 0x20000000"),
            ("icl topdown-be-bound", "r400:u was added: top-down fields"),
            (f"spr {LATENCY}", "r8203:u was added: load latency"),
            ("skl r1/name=mine/ '{r2}'", "Label Group Counter"),
            ("skl r1/name=mine/ '{r2}'", "r1:u mine - 0"),
            ("skl task-clock", "task-clock:u - - type=software config=0x1"),
            ("skl duration_time", "No register counts a software or tool event"),
            ("skl r1/period=1000/D", "sample_period=1000 exclude_kernel exclude_hv pinned"),
            ("skl r1/freq=99/", "these registers do not apply it"),
            ("skl --smt off topdown-total-slots", "count of topdown-total-slots:u by 4."),
            ("zen4 cycles:p", "use --ibs-op"),
            ("skl --rules linux r1 r2 r4 r5 r6", "they take turns"),
            ("zen4 cycles:H", "SVM is needed"),
            ("zen3 ls_alloc_mab_count", "Do not give ls_alloc_mab_count:u to perf_event"),
            ("hsw branches MEM_LOAD_UOPS_RETIRED.L1_HIT", "must leave these counters off: 1."),
            ("arm_n1 instructions", "pmc0 PMEVTYPER0_EL0 - 0x"),
            ("itanium2 CPU_CYCLES", "CPU_CYCLES:u 4 4-7 -"),
            ("itanium2 --code-range start=0x4010,end=0x4400",
             "code (fine) 0x4010 0x4400 0x10 0x0 0-1,4-5"),
            ("itanium2 --data-range start=0x8000,end=0x9000", "dbr0 DBR0 0x0 0x8000"),
        ]
        for line, words in rows:
            with self.subTest(line=line):
                self.assertIn(words, " ".join(sum(self.rows(line), [])))

    def test_linuxs_rules_give_events_and_no_registers(self):
        rows = self.rows("icl --rules linux --watchdog off cycles topdown-retiring")
        self.assertEqual([row[0] for row in rows if row], [
            "PMU:", "Event", "UNHALTED_CORE_CYCLES:u", "r400:u", "topdown-retiring:u", "r400:u",
            "Linux"])
        self.assertEqual(rows[-1][-2:], ["watchdog", "off."])

    def test_a_label_cannot_steer_the_terminal(self):
        self.assertIn("a???b", self.output("pfmx encode --pmu skl r1/name=a\u202eb/"))

    def test_the_classic_log_names_an_added_event(self):
        done = run(f"check_events --pmu spr {LATENCY.replace('.', ':')}", LIBPFM_VERBOSE="1")
        self.assertRegex(done.stderr, r"\(pmc0\)=0x518203 .*\] r8203 \(added\)\n")

    def test_a_long_name_stays_whole_and_the_columns_aligned(self):
        name = max(self.output("showevtinfo --pmu clx --names ^OCR").split(), key=len)
        self.assertGreater(len(name), 60)
        self.assertIn([name.replace(".", ":", 1) + ":u"], self.rows(f"clx {name} cycles"))
        lines = self.output(f"pfmx encode --pmu clx {name} cycles").splitlines()
        self.assertEqual(len({line.index("config=") for line in lines if "config=" in line}), 1)


class OutsideTheCores(CommandTest):
    def test_the_tables_say_where_and_what_a_count_is_worth(self):
        rows = [
            ("skx_unc_cha3 UNC_CHA_TOR_INSERTS.IA_MISS_DRD",
             ["PMU: skx_unc_cha", "type=uncore_cha_3 config=0x2135", "Box MSR Value",
              "FILTER1 3 0xe36 0x40433", "filter_not_nm=1 filter_opc0=0x202."]),
            ("skx UNC_M_CAS_COUNT.RD", ["PCI offset Value pmc0 CTL0 each 0xd8 0x400304", "add up"]),
            ("spr UNC_M_CAS_COUNT.RD", ["MMIO offset"]),
            ("spr UNC_P_CLOCKTICKS", ["no fixed addresses"]),
            ("skx_unc_imc cas_count_read", ["by 6.103515625e-05 to get MiB"]),
            ("skx energy-pkg", ["perf's count", "Joules", "modulo 2^32", "does not apply"]),
            ("icx UNC_M2M_IMC_READS.ALL", ["Do not give", "Linux drops"]),
            ("zen4 ibs_op", ["no period yet"]),
        ]
        for request, wanted in rows:
            text = unwrapped(self.output(f"pfmx encode --pmu {request}"))
            for words in wanted:
                with self.subTest(request=request):
                    self.assertIn(words, text)

    def test_the_text_has_what_sampling_needs(self):
        rows = [
            ("skl rc4:period=1000", r"pmd0 +PMC0 +0x4c1 +0xfffffffffc18 +0\n"),
            ("skl cycles:period=9", r"status +\w+ +0x38e +0x200000000\nclear +\w+ +0x390 "),
            ("zen3 cycles:period=2", r"(?s)0xfffffffffffe +-\n.*once its top bit is 0"),
            ("fam15h cycles:period=9", "with no preload is only in the perf_event_attr"),
            ("spr rc4:p", "PEBS writes a record only when its counter overflows"),
        ]
        for request, pattern in rows:
            with self.subTest(request=request):
                self.assertRegex(self.output(f"pfmx encode --pmu {request}"), pattern)
        self.assertNotRegex(self.output("pfmx encode --pmu spr rc4:p:period=9"), "only (in|when)")

    def test_an_ibs_control_applies_its_period(self):
        self.assertNotIn("no preload", self.output("pfmx encode --pmu zen4 ibs_op:period=4096"))

    def test_an_option_is_for_the_pmu_that_was_chosen(self):
        def counters(request):
            answer = self.answer(f"{ENCODE}{request} --reserve 0 UNC_M_CAS_COUNT.RD")
            return [event["counter"] for event in answer["events"]]

        self.assertEqual(counters("skx_unc_imc"), [1])
        self.assertEqual(counters("skx branches"), [1, 0])

    def test_an_option_that_would_be_lost_is_refused(self):
        for option in "--levels k", "--reserve 0", "--unavail 0", "--counters 2":
            with self.subTest(option=option):
                self.assert_fails(f"pfmx encode --pmu skx {option} UNC_M_CAS_COUNT.RD", REFUSED,
                                  f"{option.split()[0]} is for the cores")
        ibs = "pfmx encode --pmu zen4 --ibs-op period=4096 "
        self.assert_fails(ibs + "energy-pkg", REFUSED, "is for the cores")
        self.assert_fails(ibs + "cycles ibs_op", REFUSED, "not by both")
        tids = "pfmx encode --pmu icx --rules linux UNC_CHA_CLOCKTICKS:filter_tid=1 "
        self.assert_fails(tids + "UNC_CHA_TOR_INSERTS.IA:filter_tid=2", REFUSED, "overwrite")
        self.assert_fails("pfmx encode --pmu skx_unc_imc --levels k r304", REFUSED, "levels")

    def test_a_batch_mixes_lines_with_and_without_units(self):
        lines = b"cycles UNC_M_CAS_COUNT.RD\ncycles\nenergy-pkg\n"
        self.assertEqual(self.output("pfmx encode --pmu skx --batch --format perf", stdin=lines),
                         "r3c:uGH,uncore_imc/config=0x304/\nr3c:uGH\npower/config=0x2/\n")


class OtherArchitectures(CommandTest):
    def test_the_tables_say_what_applies(self):
        rows = [
            ("cpum_cf_z16 cycles cycles:u", "enable LCCTL - 0x60006", "RDPMC"),
            ("cpum_cf_z16 r4d", "77 77 type=cpum_cf config=0x4d", "firmware"),
            ("cpum_cf_z16 cycles r0", "Subtract two readings", "- pmd0"),
            ("riscv_sifive_u74 cycles instructions", "clear mcountinhibit 0x320 0x5", "enable"),
            ("riscv_sifive_u74 instructions", "type=hardware config=0x1", "RDPMC"),
            ("riscv FW_SET_TIMER", "No register counts a firmware event", "software"),
            ("apple_m4 --rules linux cycles", "these are the hardware's rules", "watchdog"),
            ("apple_m1 --rules linux cycles", "type=apple_firestorm_pmu config=0x2", "watchdog"),
            ("power10 --rules linux cycles", "Linux writes the registers", "watchdog"),
            ("cpum_cf_z16 --rules linux " + "cycles " * 33, "Linux writes", "take turns"),
            ("arm_n1 --rules linux cycles", "with the watchdog on", "RDPMC"),
        ]
        for request, words, absent in rows:
            with self.subTest(request=request):
                text = unwrapped(self.output(f"pfmx encode --pmu {request}"))
                self.assertIn(words, text)
                self.assertNotIn(absent, text)
