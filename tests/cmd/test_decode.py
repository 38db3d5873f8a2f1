"""pfmx decode. The values are written out from the vendors' layouts."""

from .commands import REFUSED, WRONG_USAGE, CommandTest


class DecodeTest(CommandTest):
    def test_a_perf_code_gives_matches_fields_and_the_rest(self):
        answer = self.answer("pfmx decode --pmu skl --json r140014a3")
        self.assertEqual(answer["matches"], ["CYCLE_ACTIVITY.STALLS_MEM_ANY"])
        self.assertEqual([answer["fields"][name] for name in ("event", "umask", "cmask", "inv")],
                         ["0xa3", "0x14", "0x14", "0x0"])
        self.assertEqual(answer["unexplained"], "0x0")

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
        ]
        for pmu, key, events in rows:
            with self.subTest(pmu=pmu):
                encoded = self.answer(f"pfmx encode --pmu {pmu} --json {events}")
                pairs = " ".join(f"{row[key]}={row['value']}" for row in encoded["pmcs"])
                answer = self.answer(f"pfmx decode --pmu {pmu} --json {pairs}")
                self.assertEqual(answer["matches"], [event["name"] for event in encoded["events"]])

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
