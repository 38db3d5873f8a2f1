"""pfmx plan. tests/plan/test_plan.c has the planner's properties."""

import itertools
import random
import re

from tests.cmd.commands import REFUSED, WRONG_USAGE, CommandTest

PENDING, STALLS = "L1D_PEND_MISS.PENDING", "CYCLE_ACTIVITY.STALLS_L1D_PENDING"
LATENCY = "MEM_TRANS_RETIRED.LOAD_LATENCY_GT_32"
FRONT_END, LOADS, STORES = "front_end_event:NBOGUS", "uops_type:TAGLOADS", "uops_type:TAGSTORES"
DRD, RFO = "UNC_CHA_TOR_INSERTS.IA_MISS_DRD", "UNC_CHA_TOR_INSERTS.IA_MISS_RFO"


def raw_codes(count, first=0x40):
    return " ".join(f"r{first + n:x}" for n in range(count))


def offcore(value):
    return f"cpu/event=0xb7,umask=1,offcore_rsp={value}/"


class Json(CommandTest):
    def test_the_fewest_runs(self):
        sets = "L1D_READS_SET0 L1D_READS_SET1 BE_L1D_FPU_BUBBLE_ALL"
        rows = [
            ("skl --always cycles", 1),
            (f"hsw {PENDING} {STALLS}", 2),
            (f"arm_n1 {raw_codes(12)}", 2),
            (f"arm_n1 --reserve 0 {raw_codes(12)}", 3),
            (f"arm_n1 --always r8 --always r9,r10 {raw_codes(12)}", 4),
            (f"skl {' '.join(offcore(value) for value in range(1, 6))}", 3),
            (f"skl --always {offcore(1)} {' '.join(offcore(value) for value in range(1, 6))}", 4),
            (f"skl FRONTEND_RETIRED.DSB_MISS FRONTEND_RETIRED.L2_MISS {offcore(1)} cycles", 3),
            ("skl '{r1,r2,r3}' '{r4,r5,r6}' '{r7,r8}'", 3),
            ("skl '{r1,r2,r3}' '{r2,r3,r4}' r1", 1),
            # Only the second spelling may use Core 2's fixed counter.
            ("core INST_RETIRED.ANY_P '{INSTRUCTIONS_RETIRED,r1,r2}'", 1),
            (f"itanium2 {sets}", 3),
            ("montecito DATA_EAR_CACHE_LAT4 DATA_EAR_CACHE_LAT8 DATA_EAR_ALAT", 3),
            ("netburst replay_event:NBOGUS:L1_LD_MISS replay_event:NBOGUS:L2_LD_MISS", 2),
            ("netburst instr_retired:NBOGUSNTAG instr_retired:NBOGUSTAG instr_retired:BOGUSTAG", 2),
        ]
        for request, runs in rows:
            with self.subTest(request=request):
                plan = self.answer(f"pfmx plan --json --pmu {request}")
                self.assertEqual((len(plan["runs"]), plan["lower_bound"], plan["minimal"]),
                                 (runs, runs, True))

    def test_each_run_is_what_encode_gives(self):
        plan = self.answer(f"pfmx plan --json --pmu hsw --always cycles {PENDING} {STALLS} r3c")
        self.assertEqual(plan["runs"], [self.answer(f"pfmx encode --json --pmu hsw cycles {event}")
                                        for event in (PENDING, STALLS)])
        self.assertEqual(plan["distinct"], 3)
        self.assertEqual([tuple(row.values()) for row in plan["requested"]],
                         [("cycles", 0, 0), (PENDING, 0, 1), (STALLS, 1, 1), ("r3c", 0, 0)])

    def test_a_file_as_people_save_it(self):
        saved = f"\ufeff# L1\r\n{{{PENDING},\r\n branches}}\r\n\r\n{STALLS.lower()} # two\r\n"
        self.assertEqual(
            self.answer("pfmx plan --json --pmu hsw -f -", stdin=saved.encode())["runs"],
            self.answer(f"pfmx plan --json --pmu hsw {{{PENDING},branches}} {STALLS}")["runs"])

    def test_a_plan_without_proof_says_so(self):
        # Each event meets eleven others, three at a time: 48 places, or twelve runs of four.
        pairs = " ".join(f"{{r{a},r{b}}}" for a, b in itertools.combinations(range(61, 73), 2))
        plan = self.answer(f"pfmx plan --json --pmu amd64_k7 --effort 1 {pairs}")
        self.assertFalse(plan["minimal"])
        self.assertEqual(plan["lower_bound"], 12)
        self.assertGreater(len(plan["runs"]), 12)
        self.assertIn("not proven minimal (lower bound 12)",
                      self.output(f"pfmx plan --pmu amd64_k7 --effort 1 {pairs}"))


class Companions(CommandTest):
    def places(self, request):
        plan = self.answer(f"pfmx plan --json --pmu {request}")
        return [(row["run"], row["position"]) for row in plan["requested"]]

    def test_a_chained_event_repeats_only_with_its_chain(self):
        self.assertEqual(self.places("arm_n1 r8 r8 CHAIN r3 CHAIN INST_RETIRED CHAIN"),
                         [(0, 0), (0, 1), (0, 2), (0, 3), (0, 4), (0, 1), (0, 2)])

    def test_a_chain_joins_the_groups_around_it(self):
        runs = [run for run, _ in self.places("arm_n1 '{r1,r2,r3}' '{r4,r5}' '{CHAIN,r6}'")]
        self.assertEqual(runs, [0, 0, 0, 1, 1, 1, 1])

    def test_a_group_counts_only_the_markers_that_it_names(self):
        for rest, runs in [(f"{{{STORES},{FRONT_END}}}", [1, 1]), (STORES, [1])]:
            with self.subTest(rest=rest):
                places = self.places(f"netburst {{{LOADS},{FRONT_END}}} {rest}")
                self.assertEqual([run for run, _ in places], [0, 0, *runs])

    def test_a_lone_event_counts_all_lone_markers(self):
        # The group's run has room for the lone events, but there they would count less.
        runs = [run for run, _ in self.places(
            f"netburst {{{LOADS},{FRONT_END}}} {FRONT_END} {LOADS} {STORES}")]
        self.assertEqual((runs[0], runs[2], runs[4]), (0, 1, 1))
        self.assertEqual({run for run, _ in self.places(
            f"netburst --always {LOADS} {FRONT_END} {STORES}")}, {0})

    def test_markers_that_cannot_stay_together_are_refused(self):
        tagged = " ".join(f"{name}_uop:ALL:TAG0" for name in ("x87_FP", "packed_SP", "packed_DP"))
        rows = [
            (f"execution_event:NBOGUS0 {tagged}", "they count only together"),
            (f"--always {FRONT_END},{LOADS} {STORES}", "make it an always-event too"),
        ]
        for request, words in rows:
            with self.subTest(request=request):
                answer = self.answer(f"pfmx plan --json --pmu netburst {request}", REFUSED)
                self.assertIn(words, answer["message"])

    def test_a_missing_companion_is_named(self):
        rows = [
            ("arm_n1 CHAIN r8", "must follow"),
            ("arm_n1 r8 CHAIN CHAIN", "must follow"),
            ("arm_n1 --always r8 CHAIN", "must follow"),
            (f"netburst {FRONT_END} x87_FP_uop:ALL:TAG0", "uops_type"),
            (f"netburst --always {FRONT_END} {LOADS}", "always-event"),
            ("netburst replay_event:NBOGUS:MOB_LD_REPLAY MOB_load_replay:PARTIAL_DATA",
             "UNALGN_ADDR"),
        ]
        for request, words in rows:
            with self.subTest(request=request):
                self.assert_fails(f"pfmx plan --pmu {request}", REFUSED, words)

    def test_the_latency_helper_is_shown_unless_it_was_asked_for(self):
        for rest, added in [("", [False, True]), ("r8203", [False, False])]:
            with self.subTest(rest=rest):
                run, = self.answer(f"pfmx plan --json --pmu spr {LATENCY} {rest}")["runs"]
                self.assertEqual([event.get("added", False) for event in run["events"]], added)
                text = self.output(f"pfmx plan --pmu spr {LATENCY} {rest}")
                self.assertEqual("The added event is r8203" in text, added[1])


class Linux(CommandTest):
    def test_leaders_are_added_and_places_follow_them(self):
        plan = self.answer("pfmx plan --json --pmu spr --rules linux "
                           f"branches:D {LATENCY} topdown-retiring")
        run, = plan["runs"]
        self.assertEqual([(event["group"], event["perf"].get("pinned", False))
                          for event in run["events"]], [(0, True)] + [(0, False)] * 4)
        self.assertEqual([event["perf"]["config"] for event in run["events"]],
                         ["0x400", "0x8203", "0xc4", "0x1cd", "0x8000"])
        self.assertEqual([row["position"] for row in plan["requested"]], [2, 3, 4])

    def test_the_perf_format_leaves_a_counter_to_the_watchdog(self):
        for watchdog, runs in [("on", 2), ("off", 1)]:
            text = self.output(f"pfmx plan --pmu zen4 --format perf --watchdog {watchdog} "
                               + raw_codes(6))
            self.assertEqual([line[0] for line in text.splitlines()], ["{"] * runs)

    def test_labels_keep_events_apart_and_are_exported(self):
        text = self.output("pfmx plan --pmu skl --format perf "
                           "branches/name=a/ branches/name=b/ rc4/name=a/")
        self.assertEqual(re.findall(r"name='?(\w)", text), ["a", "b"])

    def test_a_hybrid_has_a_group_for_each_core_type(self):
        # One P-core event a run can have the frontend MSR; the E-cores need one run.
        plan = self.answer("pfmx plan --json --pmu alderlake --rules linux --always cycles "
                           "task-clock FRONTEND_RETIRED.DSB_MISS FRONTEND_RETIRED.L2_MISS branches")
        first, second = ([(event.get("unit"), event.get("group")) for event in run["events"]]
                         for run in plan["runs"])
        self.assertEqual(first, [(None, 0)] * 3 + [(None, None)] + [("adl_grt", 1)] * 2)
        self.assertEqual(second, [(None, 0)] * 2 + [("adl_grt", 1)])

    def test_a_typed_group_with_an_event_for_ibs_is_refused_under_both_rules(self):
        for rules in ("hardware", "linux"):
            self.assert_fails(f"pfmx plan --pmu zen4 --rules {rules} {{cycles:p,branches}}",
                              REFUSED, "IBS")


class Grid(CommandTest):
    def test_events_without_a_counter_are_listed(self):
        text = self.output("pfmx plan --pmu icl topdown-retiring task-clock")
        self.assertIn("Without a counter\n1    topdown-retiring\n1    task-clock\n", text)
        self.assertIn("The added event is slots", text)

    def test_the_cautions_are_those_of_encode(self):
        for request, words in [("hsw MEM_UOPS_RETIRED.ALL_LOADS", "leak to the sibling"),
                               ("zen4 branches:G", "SVM is needed")]:
            with self.subTest(request=request):
                caution = self.output(f"pfmx encode --pmu {request}").splitlines()[-1]
                self.assertIn(words, caution)
                self.assertIn(caution, self.output(f"pfmx plan --pmu {request}"))

    def test_names_stand_under_their_counters(self):
        self.assertEqual(
            self.output(f"pfmx plan --pmu hsw --always cycles {PENDING} {STALLS} r3c"),
            "PMU: hsw (Intel Haswell)\n"
            "3 events (1 repeat merged) in 2 runs: minimal (lower bound 2).\n\n"
            "     Counter\n"
            "Run  2                                  17\n"
            "1    L1D_PEND_MISS.PENDING              cycles\n"
            "2    CYCLE_ACTIVITY.STALLS_L1D_PENDING  cycles\n")

    def test_a_wide_grid_has_numbers_and_a_key(self):
        text = self.output(f"pfmx plan --pmu arm_pmuv3 --counters 31 {raw_codes(200, 0x4000)}")
        self.assertLessEqual(max(map(len, text.splitlines())), 100)
        _, *grids, key = text.split("\n\n")
        cells = [cell for grid in grids for row in grid.splitlines()[2:]
                 for cell in row.split()[1:] if cell != "-"]
        self.assertEqual(sorted(map(int, cells)), list(range(1, 201)))
        self.assertEqual([row.split() for row in key.splitlines()[1:]],
                         [[str(n + 1), f"r{0x4000 + n:x}"] for n in range(200)])


class Refusals(CommandTest):
    def test_the_culprits_are_named_as_typed(self):
        many = raw_codes(40)
        rows = [
            (f"{many} {{{PENDING},cycles,{STALLS}}}", "no_assignment", [PENDING, STALLS]),
            (f"--always {STALLS} cycles {PENDING}", "no_assignment", [STALLS, PENDING]),
            (f"--reserve 2 cycles {PENDING}", "no_assignment", [PENDING]),
            (f"{many} NO_SUCH", "unknown_event", ["NO_SUCH"]),
            ("--lacks tsx cycles branches:intx", "unsupported", ["branches:intx"]),
            ("--always {cycles branches", "syntax", []),
            ("--always {cycles branches}", "syntax", []),
            ("-f /dev/null", "syntax", []),
        ]
        for request, error, events in rows:
            with self.subTest(request=request):
                answer = self.answer(f"pfmx plan --json --pmu hsw {request}", REFUSED)
                self.assertEqual((answer["error"], answer["events"]), (error, events))

    def test_a_fault_in_a_file_has_its_line(self):
        self.assert_fails("pfmx plan --pmu hsw -f -", REFUSED, ":3: ", stdin=b"cycles\n\nNO_SUCH\n")

    def test_wrong_usage(self):
        for line, words in [("", "at least one event"), ("--effort 0 cycles", "--effort")]:
            with self.subTest(line=line):
                self.assert_fails(f"pfmx plan --pmu hsw {line}", WRONG_USAGE, words)


class Units(CommandTest):
    def plan(self, request):
        return self.answer(f"pfmx plan --json --pmu {request}")

    def test_the_fewest_runs(self):
        rows = [
            (f"skx {DRD} {RFO} cycles", 2),
            (f"icx {DRD} {RFO} cycles", 1),
            (f"skx skx_unc_cha0::{DRD} skx_unc_cha1::{RFO}", 1),
            (f"skx skx_unc_cha0::{DRD} {DRD}", 2),
            (f"skx_unc_cha3 {DRD} {RFO}", 2),
            (f"skx --always power/energy-pkg/,cycles {DRD} {RFO} UNC_M_CAS_COUNT.RD", 2),
            ("skx power/energy-pkg,name=a/ power/energy-pkg,name=b/ power/energy-ram/", 1),
            (f"skx '{{cycles,{DRD}}}' '{{{RFO},cycles}}'", 2),
            ("zen4 ibs_op// ibs_op/cnt_ctl/ ibs_fetch// cycles", 2),
            ("alderlake '{cycles,UNC_CLOCK.SOCKET}' branches", 1),
        ]
        for (request, runs), rules in itertools.product(rows, ["hardware", "linux"]):
            with self.subTest(request=request, rules=rules):
                plan = self.plan(f"{request} --rules {rules}")
                self.assertEqual((len(plan["runs"]), plan["lower_bound"], plan["minimal"]),
                                 (runs, runs, True))

    def test_each_run_is_what_encode_gives(self):
        self.assertEqual(self.plan(f"skx --always cycles {DRD} {RFO}")["runs"],
                         [self.answer(f"pfmx encode --json --pmu skx cycles {event}")
                          for event in (DRD, RFO)])

    def test_linux_gets_a_group_for_each_box(self):
        run, = self.plan(f"skx --rules linux skx_unc_cha3::{DRD} skx_unc_cha1::{RFO} "
                         "skx_unc_cha3::UNC_CHA_CLOCKTICKS")["runs"]
        self.assertEqual([(event["box"], event["group"]) for event in run["events"]],
                         [(3, 0), (3, 0), (1, 1)])
        self.assertNotIn("multiplexed", run)

    def test_each_unit_has_its_own_32_events(self):
        events = [f"skx_unc_{unit}{box}::r{code:x}" for unit in ("cha", "imc")
                  for box in range(6) for code in range(1, 5)]
        plan = self.plan("skx " + " ".join(events))
        self.assertEqual(sum(len(run["events"]) for run in plan["runs"]), len(events))
        self.assertEqual((len(plan["runs"]), plan["minimal"]), (1, True))

    def test_groups_that_span_pmus_stay_in_one_run(self):
        draw = random.Random(15)
        kinds = [("cpu/event=0x24,umask={}/", lambda n: 0x24 | n << 8),
                 ("uncore_imc/event=0x04,umask={}/", lambda n: 0x04 | n << 8),
                 ("uncore_cha/event=0x50,umask={}/", lambda n: 0x50 | n << 8)]
        for rules in ["hardware", "linux"] * 10:
            groups = [[(draw.choice(kinds), draw.randrange(1, 9))
                       for _ in range(draw.randrange(1, 4))] for _ in range(10)]
            configs = {text.format(n): config(n) for group in groups for (text, config), n in group}
            typed = " ".join("'{" + ",".join(text.format(n) for (text, _), n in group) + "}'"
                             for group in groups)
            with self.subTest(typed=typed, rules=rules):
                plan = self.plan(f"skx --rules {rules} --always r124 {typed}")
                requested = iter(plan["requested"][1:])
                for group in groups:
                    places = list(itertools.islice(requested, len(group)))
                    self.assertLessEqual(len({place["run"] for place in places
                                              if configs[place["event"]] != 0x124}), 1)
                    for place in places:
                        event = plan["runs"][place["run"]]["events"][place["position"]]
                        self.assertEqual(int(event["perf"]["config"], 0), configs[place["event"]])
                self.assertEqual(plan["minimal"], len(plan["runs"]) == plan["lower_bound"])

    def test_a_repeated_group_takes_no_further_run(self):
        pairs = itertools.product([DRD, RFO], [PENDING, "FRONTEND_RETIRED.DSB_MISS"])
        groups = " ".join(f"'{{{unit},{core}}}'" for unit, core in pairs)
        # Neither pair of events can share a run, so each of the four groups needs its own.
        self.assertEqual(len(self.plan(f"skx {groups} {groups}")["runs"]), 4)

    def test_refusals_name_the_cause(self):
        rows = [
            (f"skx '{{{DRD},{RFO}}}'", "(they are in one group)"),
            (f"skx --always {DRD} {RFO}", "their box's filter_opc0"),
            (f"skx --always {DRD} skx_unc_cha1::{DRD}", "name a box for all"),
            (f"skx --rules linux '{{skx_unc_cha0::{DRD},skx_unc_cha1::{DRD}}}'", "span boxes"),
        ]
        for request, words in rows:
            with self.subTest(request=request):
                self.assert_fails(f"pfmx plan --pmu {request}", REFUSED, words)


class OtherArchitectures(CommandTest):
    def test_a_partner_is_listed_or_added(self):
        rows = [
            ("r16880", [[("0x16880", False), ("0x46880", True)]]),
            ("r16880 r46080 r16080", [[("0x16880", False), ("0x46080", False)],
                                      [("0x16080", False), ("0x46080", False)]]),
        ]
        for (events, want), rules in itertools.product(rows, ("hardware", "linux")):
            with self.subTest(events=events, rules=rules):
                plan = self.answer(f"pfmx plan --json --pmu power9 --rules {rules} {events}")
                runs = [[(event["perf"]["config"], event.get("added", False))
                         for event in run["events"]] for run in plan["runs"]]
                self.assertEqual([sorted(run) for run in runs], want)
                for place in plan["requested"]:
                    self.assertEqual(runs[place["run"]][place["position"]][0],
                                     "0x" + place["event"][1:])

    def test_the_text_says_what_applies(self):
        rows = [
            ("power9 r16880", "Run Added 1 r46880", "load latency"),
            ("cpum_cf_z16 cycles r4d", "1 0 cycles 1 77 r4d", "Without a counter"),
            ("cpum_cf_z16 cycles r4d", "1 LCCTL 0xa000a", "added"),
        ]
        for request, words, absent in rows:
            with self.subTest(request=request):
                text = " ".join(self.output(f"pfmx plan --pmu {request}").split())
                self.assertIn(words, text)
                self.assertNotIn(absent, text)
