"""Suggestions in refusals, and showevtinfo --search."""

from .commands import REFUSED, WRONG_USAGE, CommandTest


class SuggestionTest(CommandTest):
    def test_every_command_suggests(self):
        rows = [
            ("pfmx encode --pmu hsw cycles MEM_LOAD_UOPS_RETIRED_L1_HITS",
             "Did you mean MEM_LOAD_UOPS_RETIRED.L1_HIT?"),
            ("pfmx encode --pmu alderlake MEM_BOUND_STALS.LOAD",
             "Did you mean MEM_BOUND_STALLS.LOAD?"),
            ("pfmx encode --pmu skylak cycles", "Did you mean skylake?"),
            ("pfmx encode --pmu skl hsw::cycles", "it is an event of hsw."),
            ("pfmx encode --pmu skl L1D_CACHE_REFILL", " more."),
            ("pfmx plan --pmu skl instructions cylces:k", "Did you mean cycles:k?"),
            ("pfmx encode --pmu spr {slots,topdown-retirng}:u", "Did you mean topdown-retiring?"),
            ("showevtinfo --pmu skl --perf task-clok", "Did you mean task-clock?"),
            ("pfmx decode --pmu skl cpu/evnt=0x3c/", "Did you mean cpu/event=0x3c/?"),
            ("check_events --pmu core X87_OPS_RETIRED:FXHC", "Did you mean X87_OPS_RETIRED:FXCH?"),
            ("showevtinfo --pmu arm_n1 CPU_CYLCES", "Did you mean CPU_CYCLES"),
            ("showevtinfo --pmu montecitto", "Did you mean montecito?"),
        ]
        for line, want in rows:
            with self.subTest(line):
                self.assert_fails(line, REFUSED, want)

    def test_only_what_looks_like_a_tracepoint_or_breakpoint_is_called_one(self):
        rows = [("sched:sched_switch", True), ("kmem:kmalloc:k", True), ("mem:0x1000", True),
                ("mem:0x1000/8:w", True), ("xyzzy", False), ("xyzzy:uk", False),
                ("xyzzy:cmask=1", False), ("XYZZY:ANY_P", False), ("l2_rqts:miss", False),
                ("ls_dispatch:ld_dispatch", False)]
        for event, told in rows:
            with self.subTest(event):
                done = self.assert_fails(f"pfmx encode --pmu skl {event}", REFUSED, "has no event")
                self.assertEqual("a tracepoint or a breakpoint" in done.stderr, told)

    def test_json_has_them_as_whole_strings(self):
        rows = [
            ("--pmu skl L2_RQSTS.MIS:k", ["L2_RQSTS.MISS:k"]),
            ("--pmu core SSE_PRE_MISS", [f"SSE_PRE_MISS:{mask}" for mask in ("NTA", "L1", "L2")]),
            ("--pmu skylak cycles", ["skylake"]),
            ("--pmu skl xyzzy", []),
        ]
        for arguments, want in rows:
            with self.subTest(arguments):
                answer = self.answer(f"pfmx encode --json {arguments}", REFUSED)
                self.assertEqual(answer["suggestions"], want)

    def test_json_names_the_other_pmus(self):
        answer = self.answer("pfmx encode --json --pmu icl MEM_LOAD_UOPS_RETIRED.L1_HIT", REFUSED)
        self.assertIn("hsw", answer["other_pmus"])


class PerfNamesTest(CommandTest):
    """The codes are those of Linux's drivers."""

    def test_each_name_has_its_meaning(self):
        answer = self.answer("showevtinfo --pmu skl --perf --json")
        names = {row["name"]: row for row in answer["perf_names"]}
        rows = [("L1-dcache-load-misses", "hardware", "0x151", "L1D.REPLACEMENT"),
                ("topdown-slots-issued", "hardware", "0x10e", "UOPS_ISSUED.ANY"),
                ("task-clock", "software", "0x1", None), ("duration_time", "tool", None, None)]
        for name, *want in rows:
            with self.subTest(name):
                self.assertEqual([names[name].get(key) for key in ("kind", "config", "event")],
                                 want)
        self.assertEqual(names["topdown-total-slots"]["scale"], 2)

    def test_patterns_narrow_the_list(self):
        self.assertEqual(self.output("showevtinfo --pmu icl --perf -L '^topdown.*bound' FE-B"),
                         "topdown-fe-bound\ntopdown-be-bound\n")
        self.assertRegex(self.output("showevtinfo --pmu spr --perf loads-aux"),
                         r"\nmem-loads-aux +0x8203 +The helper")

    def test_the_names_encode_and_follow_the_target(self):
        names = self.output("showevtinfo --pmu skl --lacks tsx --perf --names")
        self.assertIn("cycles\n", names)
        self.assertNotIn("tx-start", names)
        self.output("pfmx encode --pmu skl --batch", stdin=names.encode())

    def test_the_classic_listing_only_points_at_them(self):
        self.assert_fails("showevtinfo --pmu skl LLC-load", REFUSED, "--perf lists")
        self.assert_fails("showevtinfo --pmu skl --perf ^slots", REFUSED, "none of perf's names")
        self.assert_fails("showevtinfo --pmu skl --perf -s", WRONG_USAGE, "--perf takes")


class SearchTest(CommandTest):
    def test_the_table_is_short_unless_asked(self):
        short = self.output("showevtinfo --pmu skl --search miss").splitlines()
        whole = self.output("showevtinfo --pmu skl --search miss --limit 0").splitlines()
        self.assertRegex(short[-1], r"^20 of \d+ matches")
        self.assertGreater(len(whole), len(short))
        self.assertLessEqual(max(map(len, whole)), 100)

    def test_names_encode_as_they_stand(self):
        names = self.output("showevtinfo --pmu zen4 --search tlb --names")
        self.output("pfmx encode --pmu zen4 --batch", stdin=names.encode())
        self.assertIn("ls_l1_d_tlb_miss.all\n", names)

    def test_all_pmus_show_their_best(self):
        output = self.output("showevtinfo --pmu ALL --search 'l2 miss'")
        self.assertRegex(output, r"(?m)^skl +\d+ +L2_RQSTS\.MISS$")
        self.assertRegex(output, r"(?m)^arm_n1 +\d+ +L2D_CACHE_REFILL$")
        self.assertIn("skl::L2_RQSTS.MISS\n",
                      self.output("showevtinfo --pmu all --search 'l2 miss' --names"))
        self.assertRegex(self.output("showevtinfo --pmu all --search 'l2 miss' --limit 1"),
                         "^PMU +Event +Description\n")

    def test_json_counts_agree(self):
        answer = self.answer("showevtinfo --pmu all --search itlb --json")
        self.assertEqual(answer["count"], len(answer["matches"]))
        self.assertEqual(answer["count"], sum(pmu["count"] for pmu in answer["pmus"]))
        best = self.answer("showevtinfo --pmu skl --search 'l2 miss' --json --limit 1")["matches"]
        self.assertEqual([match["name"] for match in best], ["L2_RQSTS.MISS"])

    def test_bad_searches_are_refused(self):
        rows = [
            ("--pmu skl --search xyzzy", REFUSED, "--pmu all searches the others"),
            ("--pmu all --search xyzzy", REFUSED, "no event of any PMU"),
            ("--pmu skl --search ''", REFUSED, "give a word"),
            ("--pmu nothing --search tlb", REFUSED, "no PMU is named"),
            ("--pmu skl --search l2 miss", WRONG_USAGE, "in quotes"),
            ("--pmu skl --search l2 --search miss", WRONG_USAGE, "given twice"),
            ("--pmu skl --limit 3", WRONG_USAGE, "needs --search"),
        ]
        for arguments, status, words in rows:
            with self.subTest(arguments):
                self.assert_fails(f"showevtinfo {arguments}", status, words)


class UnitTest(CommandTest):
    def test_refusals_lead_to_the_event(self):
        rows = [
            ("pfmx encode --pmu spr cycles UNC_M_CAS_CONT.RD", "Did you mean UNC_M_CAS_COUNT.RD?"),
            ("pfmx encode --pmu spr cas_count_read", "Did you mean spr_unc_imc::cas_count_read?"),
            ("pfmx encode --pmu alderlake UNC_ARB_TRK_REQUESS.ALL",
             "UNC_ARB_TRK_REQUESTS.ALL?"),
            ("pfmx encode --pmu alderlake TOPDOWN_FE_BOND.ALL", "mean TOPDOWN_FE_BOUND.ALL?"),
            ("pfmx encode --pmu alderlake xyzzy", "nor has any other core type or unit"),
            ("pfmx encode --pmu spr_unc_cha UNC_M_CAS_COUNT.RD", "an event of spr_unc_imc."),
            ("pfmx encode --pmu skl UNC_M_CAS_COUNT.RD", "is skl_unc_imc, with data_reads"),
            ("pfmx encode --pmu gnr UNC_M_CAS_COUNT.RD",
             "UNC_M_CAS_COUNT_SCH0.RD or UNC_M_CAS_COUNT_SCH1.RD? This processor splits"),
            ("pfmx encode --pmu spr_unc_cha99 UNC_CHA_CLOCKTICKS", "does not exist"),
            ("pfmx pmus spr_rapl0", "has only one"),
            ("showevtinfo --pmu spr_unc_icm", "Did you mean spr_unc_imc?"),
            ("check_events --pmu spr_unc_imc", "the classic API has only core PMUs"),
            ("check_events --pmu spr UNC_M_CAS_COUNT.RD", "spr_unc_imc is a unit"),
        ]
        for line, want in rows:
            with self.subTest(line):
                self.assert_fails(line, REFUSED, want)

    def test_search(self):
        found = self.output("showevtinfo --pmu spr --search 'memory bandwidth' --names --limit 3")
        self.assertIn("UNC_M_CAS_COUNT.ALL", found.split())
        self.output(["pfmx", "encode", "--pmu", "spr", *found.split()])
        self.assertIn("energy-pkg", self.output("showevtinfo --pmu spr --search power --limit 3"))
        everywhere = self.answer("showevtinfo --pmu all --search joules --json")
        self.assertIn("zen4_rapl", [row["pmu"] for row in everywhere["pmus"]])

    def test_listings(self):
        plain = self.output("showevtinfo --pmu spr -L")
        self.assertNotIn("UNC_", plain)
        self.assertTrue(self.output("showevtinfo --pmu spr -L --units").startswith(plain + "UNC_"))
        self.assertEqual(self.output("showevtinfo --pmu spr -L ^UNC_M_CAS_COUNT$ cas_count_read"),
                         "UNC_M_CAS_COUNT\nspr_unc_imc::CAS_COUNT_READ\n")
        (event,) = self.answer("showevtinfo --pmu spr --json energy-pkg")["events"]
        self.assertEqual((event["unit"], event["code"]), ("spr_rapl", "0x2"))
        self.assertIn(": 0xc817fe01 : [IA_MISS_DRD]",
                      self.output("showevtinfo TOR_INSERTS", LIBPFM_FORCE_PMU="spr_unc_cha"))
        self.assertRegex(self.output("showevtinfo --pmu skx_unc_cha UNC_CHA_TOR_INSERTS"),
                         r"\[IA_MISS_DRD\].*\n +Filters  : 0x4043300000000\n")

    def test_pmus(self):
        self.assertNotIn("_unc_", self.output("pfmx pmus"))
        self.assertRegex(self.output("pfmx pmus spr"), r"\nspr_unc_cha +64 +4 +uncore_cha +Caching")
        self.assertEqual(self.output("pfmx pmus alderlake").count("adl_unc_arb "), 1)
        self.assertRegex(self.output("pfmx pmus spr_unc_cha"), r"\nfilter_tid +0 to 1023\n")
        units = {unit["name"]: unit for unit in self.answer("pfmx pmus --json spr")["uncore"]}
        self.assertEqual([units[name]["boxes"] for name in ("spr_unc_imc", "spr_unc_mdf")],
                         [12, None])
        (unit,) = self.answer("pfmx pmus --json spr_rapl")["pmus"]
        self.assertEqual((unit["kind"], unit["cores"], unit["fields"]), ("energy", ["spr"], []))


class ListingTest(CommandTest):
    def test_an_event_says_how_it_counts(self):
        rows = [
            ("power10 ^PM_DATA_FROM_DL2$", "Code     : 0xe0140000000c040\n"),
            ("z16 ^AES_FUNCTIONS$", "Counters : [ 76 ]\nLevels   : all;"),
            ("z16 ^PROBLEM_STATE_INSTRUCTIONS$", "Counters : [ 33 ]\nLevels   : user only"),
            ("u74 ^FW_SET_TIMER$", "Firmware : "),
            ("arm_ac9 ^CPU_CYCLES$", "Levels   : all;"),
            ("arm_ampereone ^LD_RETIRED$", "Errata   : AC03_CPU_52"),
        ]
        for arguments, want in rows:
            with self.subTest(arguments):
                self.assertIn(want, self.output(f"showevtinfo --pmu {arguments}"))

    def test_json_has_a_counter_of_its_own_and_the_levels(self):
        event = self.answer("showevtinfo --json --pmu z16 ^AES_FUNCTIONS$")["events"][0]
        self.assertEqual((event["counters"], event["fixed"], event["unfiltered"]), ([], [76], True))
        event = self.answer("showevtinfo --json --pmu p650 ^CORE_CLOCK_CYCLES$")["events"][0]
        self.assertFalse(event["unfiltered"])

    def test_wide_codes_are_sorted_whole(self):
        events = self.answer("showevtinfo --json -s --pmu power10")["events"]
        codes = [int(event["code"], 16) for event in events]
        self.assertEqual(codes, sorted(codes))

    def test_a_pmu_lists_its_own_modifiers_and_terms(self):
        pmu = self.answer("pfmx pmus --json power8")["pmus"][0]
        self.assertIn("thresh_cmp", pmu["modifiers"])
        self.assertEqual(pmu["code_terms"], "pmcxsel mark combine unit pmc cache_sel".split())
