"""pfmx decode. The values are written out from the vendors' layouts."""

import json

from .commands import REFUSED, WRONG_USAGE, CommandTest


class DecodeTest(CommandTest):
    def test_a_branch_filter_that_keeps_is_not_named_for_dropping(self):
        decode = "pfmx decode 0x186=0x5100c4 --pmu "
        self.assertRegex(self.output(decode + "spr 0x14ce=5"), r" kernel = 0\n.* user = 1\n")
        self.assertRegex(self.output(decode + "skl 0x1c8=1"), r" no_kernel = 1\n.* no_user = 0\n")

    def test_a_perf_code_gives_matches_fields_and_the_rest(self):
        answer = self.answer("pfmx decode --pmu skl --json r140014a3")
        self.assertEqual(answer["matches"], ["CYCLE_ACTIVITY.STALLS_MEM_ANY"])
        self.assertEqual([answer["fields"][name] for name in ("event", "umask", "cmask", "inv")],
                         ["0xa3", "0x14", "0x14", "0x0"])
        self.assertEqual(answer["unexplained"], "0x0")

    def test_a_config1_that_only_linux_takes_is_unexplained(self):
        text = self.output("pfmx decode --pmu skl cpu/config=0xc5,config1=5/")
        self.assertIn("config1 = 0x5, of which 0x5 is unexplained", text)

    def test_a_near_match_is_no_match(self):
        answer = self.answer("pfmx decode --pmu skl --json 0x593f24")
        self.assertEqual((answer["matches"], answer["unexplained"]), ([], "0x80000"))
        self.assertEqual(answer["counters"][0]["nearest"], ["L2_RQSTS:MISS:u"])

    def test_what_encode_prints_decodes_to_its_events(self):
        rows = [
            ("skl", "addr", "L2_RQSTS.MISS:k:c=2 OFFCORE_RESPONSE.DEMAND_RFO.ANY_RESPONSE"),
            ("zen4", "addr", "fp_ret_sse_avx_ops.all"),
            ("netburst", "addr", "replay_event:BOGUS:L2_LD_MISS"),
            ("montecito", "num", "L3_MISSES:k"),
            ("arm_n1", "name", "L1D_CACHE CPU_CYCLES:k"),
            ("power10", "addr", "PM_DATA_FROM_DL2 PM_MRK_INST_CMPL:k"),
            ("apple_m2", "name", "MAP_STALL:k INST_BRANCH"),
        ]
        for pmu, key, events in rows:
            with self.subTest(pmu=pmu):
                encoded = self.answer(f"pfmx encode --pmu {pmu} --json {events}")
                pairs = " ".join(f"{row[key]}={row['value']}" for row in encoded["pmcs"])
                answer = self.answer(f"pfmx decode --pmu {pmu} --json {pairs}")
                self.assertEqual(answer["matches"], [event["name"] for event in encoded["events"]])

    def test_a_code_without_a_name_has_its_kin(self):
        rows = [
            ("power9 r600f4", "alike", ["PM_RUN_CYC"]),
            ("u74 r300", "parts", ["EXCEPTION_TAKEN", "INTEGER_LOAD_RETIRED"]),
        ]
        for arguments, kin, nearest in rows:
            with self.subTest(arguments):
                answer = self.answer(f"pfmx decode --json --pmu {arguments}")
                counter = answer["counters"][0]
                self.assertEqual((answer["matches"], counter["kin"], counter["nearest"]),
                                 ([], kin, nearest))

    def test_fields_are_named_by_their_counters_and_no_level_is_made_up(self):
        answer = self.answer("pfmx decode --json --pmu power9 MMCR1=0x1e0000")
        self.assertEqual((answer["matches"], answer["fields"]["pmcxsel_2"]), (["PM_CYC"], "0x1e"))

    def test_a_core_pmu_hands_a_value_to_its_unit(self):
        rows = [
            ("spr spr_unc_imc::rcf05", "spr_unc_imc", "UNC_M_CAS_COUNT.RD"),
            ("skx uncore_cha_3/event=0x35,umask=0x21,config1=0x4043300000000/", "skx_unc_cha",
             "skx_unc_cha3::UNC_CHA_TOR_INSERTS.IA_MISS_DRD"),
            ("skx 0xe31=0x402135 0xe36=0x3b", "skx_unc_cha",
             "skx_unc_cha3::UNC_CHA_TOR_INSERTS:IA_MISS"),
            ("skl uncore_cbox_0/event=0xff/", "skl_unc_clock", "UNC_CLOCK.SOCKET"),
            ("adl UNC_CLOCK.SOCKET", "adl_unc_clock", "UNC_CLOCK.SOCKET"),
            ("zen4 0xc0011033=0xa0100", "zen4_ibs_op", "ibs_op:period=4096:cnt_ctl=1"),
        ]
        for arguments, unit, event in rows:
            with self.subTest(arguments):
                answer = self.answer(f"pfmx decode --json --pmu {arguments}")
                self.assertEqual((answer["pmu"], answer["matches"][0]), (unit, event))

    def test_a_value_without_its_filter_is_no_event(self):
        answer = self.answer("pfmx decode --json --pmu skx uncore_cha/event=0x35,umask=0x21/")
        self.assertEqual((answer["matches"], answer["counters"][0]["matches"]), ([], []))
        self.assertTrue(answer["counters"][0]["counts_nothing"])

    def test_the_ibs_options_of_zen_give_the_controls_of_its_units(self):
        rows = [("--ibs-op period=0x1234560,uops", "ibs_op:period=0x1234560:cnt_ctl"),
                ("--ibs-fetch period=0xffff0,randomize", "ibs_fetch:period=0xffff0:rand_en")]
        for pmu in "zen1", "zen2", "zen3", "zen4", "zen5", "zen6":
            for pair in rows:
                option, unit = (self.answer(f"pfmx encode --json --pmu {pmu} {text}")["pmcs"][0]
                                for text in pair)
                self.assertEqual((option["addr"], option["value"]), (unit["addr"], unit["value"]))

    def test_the_text_says_what_is_known(self):
        rows = [
            ("skl r14a3", "No named event matches.\nBy number it is:\n  r14a3\n"),
            ("skl 0x593f24", "  ........ ....1... ........ ........  unexplained\n"),
            ("skl 0x186=0x4101b7", "also depends on OFFCORE_RSP0"),
            ("skl 0x4101b7", " more\n"),
            ("skl 0x186=0", "turn no counter on"),
            ("zen4 0xc0010202=0xf004000ff", "Counter 1. The upper half of a merge pair"),
            ("netburst CRU_ESCR0=0x4000204", "CRU_ESCR0. Events:\n  instr_retired:NBOGUSNTAG:u\n"),
        ]
        for arguments, want in rows:
            with self.subTest(arguments):
                self.assertIn(want, self.output(f"pfmx decode --pmu {arguments}"))

    def test_the_widest_diagram_fits(self):
        output = self.output("pfmx decode --pmu skl 0x186=0xffffffffffffffff "
                             "0x3f1=0xffffffffffffffff")
        self.assertLessEqual(max(map(len, output.splitlines())), 100)

    def test_bad_input_is_refused(self):
        self.assert_fails("pfmx decode --pmu skl", WRONG_USAGE, "give a value")
        self.assert_fails("pfmx decode --pmu skl 513f24", REFUSED, "not a decimal or 0x number")
        self.assert_fails("pfmx decode --pmu nothing 1", REFUSED, "no PMU is named")
        answer = self.answer("pfmx decode --pmu skl --json 0xc1=1", REFUSED)
        self.assertEqual(answer["message"], 'skl has no control register "0xc1"')


class ListTest(CommandTest):
    def test_lists_are_taken_as_people_paste_them(self):
        want = ["L2_RQSTS.MISS", "UOPS_RETIRED.RETIRE_SLOTS:u"]
        for values in ["r3f24,r02c2:u", "r3f24 r02c2:u", "' r3f24 , r02c2:u, '", "0x3f24 {r2c2}:u",
                       "'{ r3f24, r2c2:u }'", "cpu/event=0x24, umask=0x3f/ cpu/config=0x2c2/u",
                       "'r3f24 # misses' r2c2:u", "\"'r3f24'; 'r2c2:u'\""]:
            with self.subTest(values):
                answer = self.answer(f"pfmx decode --pmu skl --json {values}")
                self.assertEqual(answer["matches"], want)
                self.assertEqual([value["matches"][0] for value in answer["values"]], want)

    def test_top_down_and_the_latency_helper_have_perfs_names(self):
        values = self.answer("pfmx decode --pmu spr --json {r400,r8100},r8203")["values"]
        self.assertEqual([value["group"] for value in values], [0, 0, None])
        for value, name in zip(values, ["TOPDOWN.SLOTS", "topdown-bad-spec", "mem-loads-aux"]):
            self.assertIn(name, value["matches"])

    def test_arms_config1_has_fields(self):
        answer = self.answer("pfmx decode --pmu arm_v3 --json armv8_pmuv3/r3f,config1=0x51/")
        fields = answer["registers"][1]["fields"]
        self.assertEqual([fields[name] for name in ("long", "threshold_compare", "threshold")],
                         ["0x1", "0x2", "0x2"])

    def test_a_precise_level_that_only_linux_takes_is_marked(self):
        self.assertEqual(self.answer("pfmx decode --pmu skl --json r3f24:p")["rules"], "linux")
        self.assertNotIn("rules", self.answer("pfmx decode --pmu skl --json r3c:p"))

    def test_a_bad_value_is_named_and_the_others_are_decoded(self):
        done = self.assert_fails("pfmx decode --pmu skl r3f24 r3g r2c2", REFUSED, '"r3g"')
        self.assertEqual(done.stdout, "r3f24\nEvents:\n  L2_RQSTS.MISS\n\nr3g\nRefused.\n\n"
                                      "r2c2\nEvents:\n  UOPS_RETIRED.RETIRE_SLOTS\n")
        answer = self.answer("pfmx decode --pmu skl --json r3f24 r3g r2c2", REFUSED)
        self.assertEqual((answer["error"], answer["matches"]), ("unknown_event", []))
        self.assertEqual([(value["value"], "error" in value) for value in answer["values"]],
                         [("r3f24", False), ("r3g", True), ("r2c2", False)])

    def test_a_batch_has_one_answer_for_each_line(self):
        lines = (b"\xef\xbb\xbfr3f24\r\n\r\n# none\r\n r3f24 r2c2 \r\nr3g\r\n,\r\n"
                 b"0x186 = 0x413f24\r\n" + b"r" * 5000 + b"\r\nr2c2")
        output = self.output("pfmx decode --pmu skl --json --batch", REFUSED, stdin=lines)
        answers = [json.loads(line) for line in output.splitlines()]
        self.assertEqual([answer.get("matches") or answer["line"] for answer in answers],
                         [["L2_RQSTS.MISS"], ["L2_RQSTS.MISS", "UOPS_RETIRED.RETIRE_SLOTS"], 5, 6,
                          ["L2_RQSTS:MISS:u"], 8, ["UOPS_RETIRED.RETIRE_SLOTS"]])
        self.assert_fails("pfmx decode --pmu skl --batch r3c", WRONG_USAGE, "takes no values")

    def test_on_a_hybrid_each_value_names_its_core_type(self):
        decode = "pfmx decode --pmu GenuineIntel-6-97 "
        answer = self.answer(decode + "--json cpu_atom/config=0x171/ adl_glc::r8000")
        self.assertEqual(answer["matches"],
                         ["adl_grt::TOPDOWN_FE_BOUND.CISC", "adl_glc::topdown-retiring"])
        self.assert_fails(decode + "r3c", REFUSED, "choose one with --pmu")
        values = self.answer(decode + "--json cycles")["values"]
        self.assertEqual([value["pmu"] for value in values], ["adl_glc", "adl_grt"])
        self.assert_fails(decode + "cylces", REFUSED, "Did you mean cycles?")
        self.assertEqual(self.answer(decode + "--json duration_time")["matches"], ["duration_time"])
        self.assert_fails(decode + "cpu_core/r3c/ r3c", REFUSED, "different events on each core")
