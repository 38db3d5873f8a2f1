"""One request over the core types of a hybrid."""

from tests.cmd.commands import REFUSED, CommandTest

ALDER_LAKE = "GenuineIntel-6-97"
ENCODE, PLAN = (f"pfmx {command} --pmu {ALDER_LAKE} " for command in ("encode", "plan"))
P, E = "adl_glc", "adl_grt"
# Alder Lake's E-cores have six general counters.
SEVEN_ON_E = " ".join(f"{E}::r{code}" for code in range(1, 8))


def units(answer, key="events"):
    return [row.get("unit", answer["pmu"]) for row in answer[key]]


class Encode(CommandTest):
    def test_each_event_goes_to_the_core_types_that_have_it(self):
        rows = [
            ("cycles branches", [P, E, P, E]),
            ("'{cycles,branches}'", [P, P, E, E]),
            ("TOPDOWN.SLOTS", [P]),
            ("cpu_atom/event=0x3c/ ADL_GLC::branches", [E, P]),
        ]
        for events, want in rows:
            with self.subTest(events=events):
                answer = self.answer(f"{ENCODE}--json {events}")
                self.assertEqual((answer["pmu"], units(answer)), (P, want))

    def test_p_cores_come_first(self):
        rows = [("97", [P, E]), ("AA", ["mtl_rwc", "mtl_cmt"]),
                ("C5", ["arl_lnc", "arl_skt", "arl_cmt"])]
        for model, want in rows:
            with self.subTest(model=model):
                answer = self.answer("pfmx encode --json cycles", host=f"GenuineIntel-6-{model}")
                self.assertEqual(units(answer), want)

    def test_a_processors_name_means_all_its_core_types(self):
        rows = [("alderlake ADL raptorlake rpl", [P, E]),
                ("meteorlake mtl", ["mtl_rwc", "mtl_cmt"]),
                ("lunarlake lnl", ["lnl_lnc", "lnl_skt"]),
                ("arrowlake arl", ["arl_lnc", "arl_skt"]),
                ("arrowlake-h", ["arl_lnc", "arl_skt", "arl_cmt"]),
                ("pantherlake ptl", ["ptl_cgc", "ptl_dkt"]),
                ("novalake nvl", ["nvl_cyc", "nvl_arw"]), ("alderlaken gracemont", [E])]
        for names, want in rows:
            for name in names.split():
                with self.subTest(name):
                    answer = self.answer(f"pfmx encode --pmu {name} --json cycles")
                    self.assertEqual(units(answer), want)

    def test_a_sole_core_type_is_in_the_folder_cpu(self):
        rows = [("alderlaken", "cpu", 4), ("GenuineIntel-6-BE", "cpu", 4),
                ("GenuineIntel-6-D7", "cpu", 4), (E, "cpu_atom", None), (P, "cpu_core", 4)]
        for name, *want in rows:
            with self.subTest(name):
                perf = self.answer(f"pfmx encode --pmu {name} --json cycles")["events"][0]["perf"]
                self.assertEqual([perf["pmu"], perf["type"]], want)

    def test_groups_folders_and_registers(self):
        answer = self.answer(ENCODE + "--json '{branches}:k'")
        self.assertEqual([(event["group"], event["perf"]["pmu"], event["perf"]["type"])
                          for event in answer["events"]],
                         [(0, "cpu_core", 4), (1, "cpu_atom", None)])
        self.assertEqual([(pmc["name"], pmc["value"]) for pmc in answer["pmcs"]],
                         [("PERFEVTSEL0", "0x5200c4"), (f"{E}::PERFEVTSEL0", "0x5200c4")])
        for key in "pmcs", "pmds", "enable":
            self.assertEqual(units(answer, key), [P, E])

    def test_names_parse_back(self):
        offcore = "cpu_atom/event=0xb7,umask=1,offcore_rsp=0x10001/"
        answer = self.answer(f"{ENCODE}--json cycles cpu_core/r1/ {offcore}")
        names = [event["name"] for event in answer["events"]]
        self.assertTrue(names[-1].startswith("cpu_atom/"), names)
        self.assertEqual(self.answer(f"{ENCODE}--json {' '.join(names)}"), answer)

    def test_a_code_needs_its_core_type(self):
        for event in "r3c", "cpu/event=0x3c/":
            with self.subTest(event=event):
                answer = self.answer(f"{ENCODE}--json cycles {event}", REFUSED)
                self.assertEqual((answer["error"], answer["events"]), ("unknown_pmu", [event]))

    def test_the_tables_show_each_core_type(self):
        self.assertRegex(self.output(ENCODE + "cycles"), f"(?s)^PMU: {P} .*\n\nPMU: {E} ")
        self.assertNotIn(P, self.output(ENCODE + f"{E}::cycles"))

    def test_an_export_spans_the_core_types(self):
        for command in ENCODE, PLAN:
            with self.subTest(command=command):
                self.assertRegex(self.output(command + "--format perf cycles"),
                                 "cpu_core/config=0x3c/.*cpu_atom/config=0x3c/")
                self.assertNotIn("cpu_core", self.output(f"{command}--format perf {E}::cycles"))


class Plan(CommandTest):
    def test_runs_are_joined_and_always_events_stay_on_each_core_type(self):
        plan = self.answer(f"{PLAN}--json --always cycles {P}::r8 {SEVEN_ON_E}")
        self.assertEqual((len(plan["runs"]), plan["lower_bound"], plan["minimal"]), (2, 2, True))
        self.assertEqual([units(run).count(P) for run in plan["runs"]], [2, 1])
        found = [plan["runs"][row["run"]]["events"][row["position"]] for row in plan["requested"]]
        self.assertEqual([(event.get("unit"), event["perf"]["config"]) for event in found],
                         [(None, "0x3c"), (E, "0x3c"), (None, "0x8")]
                         + [(E, hex(code)) for code in range(1, 8)])

    def test_each_core_type_has_a_grid(self):
        self.assertRegex(self.output(f"{PLAN}cycles {SEVEN_ON_E}"),
                         f"(?s)^9 events in 2 runs.*PMU: {P} .*Counter.*PMU: {E} .*Counter")

    def test_a_conflict_is_named_as_typed(self):
        answer = self.answer(f"{PLAN}--json cycles '{{{SEVEN_ON_E}}}'", REFUSED)
        self.assertEqual((answer["error"], answer["events"]), ("no_assignment", SEVEN_ON_E.split()))
