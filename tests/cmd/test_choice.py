"""Which PMU the commands choose."""

import json

from tests.cmd.commands import REFUSED, WRONG_USAGE, CommandTest, run

ENCODE = "pfmx encode --json "
SKYLAKE, ALDER_LAKE, FUTURE = "GenuineIntel-6-5E", "GenuineIntel-6-97", "GenuineIntel-6-FE"
EVERY_COMMAND = ["pfmx encode cycles", "showevtinfo -L", "check_events", "pfmx pmus host"]


class Choice(CommandTest):
    def test_names_aliases_and_cpu_ids(self):
        rows = [("SKL", "skl"), ("zen4", "amd64_fam19h_zen4"), ("GenuineIntel-6-8F", "spr"),
                ("GenuineIntel-6-55-4", "skx"), ("GenuineIntel-6-55-7", "clx"),
                ("0x00000000410fd4f0", "arm_v2"), ("0x412FD0C1", "arm_n1"),
                ("0x410ffff0", "arm_pmuv3"), ("alderlaken", "adl_grt")]
        for name, pmu in rows:
            with self.subTest(name=name):
                self.assertEqual(self.answer(f"{ENCODE}--pmu {name} cycles", host="")["pmu"], pmu)

    def test_an_unknown_name(self):
        for command in "pfmx encode cycles --pmu", "showevtinfo --pmu", "pfmx pmus":
            with self.subTest(command=command):
                self.assert_fails(f"{command} zzzzzz", REFUSED, '"zzzzzz"')
                answer = self.answer(f"{command} zzzzzz --json", REFUSED)
                self.assertEqual(answer["error"], "unknown_pmu")

    def test_a_misspelt_processor_is_suggested(self):
        rows = [("alderlak", "alderlake"), ("meteor-lake", "meteorlake"), ("lunar", "lunarlake"),
                ("pantherlke", "pantherlake"), ("skylak", "skylake")]
        for typed, meant in rows:
            with self.subTest(typed):
                done = self.assert_fails(f"pfmx encode --pmu {typed} cycles", REFUSED, typed)
                self.assertRegex(done.stderr, f"Did you mean {meant}[?, ]")

    def test_a_generic_name_that_a_core_lacks_is_not_read_as_a_cache(self):
        """Cortex-A57 has no event for retired branches; 0x12 counts predictable ones."""
        line = f"{ENCODE}--pmu cortex-a57 "
        self.assertEqual(self.answer(line + "branches", REFUSED)["error"], "unknown_event")
        perf = self.answer(line + "branches-loads")["events"][0]["perf"]
        self.assertEqual(perf["config"], "0x12")

    def test_apples_cores_have_no_pmuv3(self):
        self.assert_fails("pfmx encode --pmu 0x610f0ff0 cycles", REFUSED, "no table for 0x610f0ff0")

    def test_the_watchdog_is_the_hosts_or_else_on(self):
        """Skylake has one fixed counter for cycles, and four general ones."""
        full = "--rules linux '{cycles,r1,r2,r4,r5}'"
        rows = [("", "1", REFUSED), ("", "0", 0), ("--watchdog on", "0", REFUSED),
                ("--watchdog off", "1", 0), ("--pmu skl", "0", REFUSED),
                (f"--pmu {SKYLAKE}", "0", REFUSED), ("--pmu skl --watchdog off", "1", 0)]
        for options, setting, status in rows:
            with self.subTest(options=options, setting=setting):
                answer = self.answer(f"{ENCODE}{options} {full}", status, host=SKYLAKE,
                                     FAKE_WATCHDOG=setting)
                self.assertEqual(answer.get("error"), "no_assignment" if status else None)

    def test_the_hosts_counters_are_the_default(self):
        rows = [("", "0", 4), ("", "7300404", 4), ("", "7300804", 8), ("--smt on", "7300804", 4),
                ("--pmu skl", "7300804", 4)]
        for options, leaf, count in rows:
            with self.subTest(options=options, leaf=leaf):
                answer = self.answer(f"{ENCODE}{options} branches", host=SKYLAKE, FAKE_LEAF_A=leaf)
                self.assertEqual(answer["events"][0]["counters"], [*range(count)])

    def test_a_host_without_a_table_lists_the_choices(self):
        for command in EVERY_COMMAND:
            with self.subTest(command=command):
                done = self.assert_fails(command, REFUSED, "no table for this machine", host="")
                self.assertRegex(done.stderr, r"(?s)--pmu.* skl,.* itanium2,")
        self.assert_fails("check_events --pmu AuthenticAMD-3-1", REFUSED, "for AuthenticAMD-3-1")

    def test_a_fallback_says_so(self):
        for command in EVERY_COMMAND:
            with self.subTest(command=command):
                self.assert_fails(command, 0, "using ix86arch", host=FUTURE)
                self.assertEqual(run(command, host=SKYLAKE).stderr, "")

    def test_a_hybrid_lists_its_core_types(self):
        for command in EVERY_COMMAND[1:3]:
            with self.subTest(command=command):
                done = self.assert_fails(command, REFUSED, "--pmu", host=ALDER_LAKE)
                self.assertRegex(done.stderr, "(?s)adl_glc.*adl_grt")

    def test_only_prefixes_on_every_event_stand_in_for_a_stepping(self):
        rows = [
            ("clx::cycles", "clx"),
            ("skx::r3c,SKX::branches", "skx"),
            ("cycles", None),
            ("cpu/event=0x3c/", None),
            ("skx::cycles,branches", None),
            ("skx::cycles,clx::cycles", None),
            ("skl::cycles", None),
            ("x" * 100 + "::cycles", None),
            (",", None),
        ]
        text = "".join(events + "\n" for events, _ in rows).encode()
        answers = run(ENCODE + "--batch --pmu GenuineIntel-6-55", text).stdout.splitlines()
        self.assertEqual([json.loads(answer).get("pmu") for answer in answers],
                         [pmu for _, pmu in rows])

    def test_only_the_classic_commands_heed_the_variable(self):
        rows = [("36", "", "core"), ("zen3", "", "amd64_fam19h_zen3"), ("36", "--pmu nhm", "nhm"),
                ("16,21,1,0", "", "amd64_fam15h"), ("16", "", "amd64_fam10h_revb"),
                ("GenuineIntel-6-8F", "", "spr"), ("nhm\r", "", "nhm"), (" 36 ", "", "core")]
        for value, options, pmu in rows:
            with self.subTest(value=value, options=options):
                answer = self.answer(f"showevtinfo --json {options} cycles", LIBPFM_FORCE_PMU=value)
                self.assertEqual(answer["pmu"], pmu)
        self.assertEqual(self.answer(ENCODE + "cycles", host=SKYLAKE, LIBPFM_FORCE_PMU="36")["pmu"],
                         "skl")
        for value in "99", "":
            self.assert_fails("check_events", REFUSED, f"LIBPFM_FORCE_PMU={value} names no PMU",
                              LIBPFM_FORCE_PMU=value)

    def test_a_target_that_the_pmu_cannot_be(self):
        answer = self.answer("showevtinfo --json --pmu core --counters 8", REFUSED)
        self.assertEqual(answer["error"], "bad_option")


class Pmus(CommandTest):
    def test_the_list_marks_the_hosts(self):
        rows = [line.split() for line in self.output("pfmx pmus", host=ALDER_LAKE).splitlines()]
        self.assertEqual([row[0] for row in rows if row[1:2] == ["*"]], ["adl_glc", "adl_grt"])
        self.assertIn(["core", "2", "3"], [row[:1] + row[2:4] for row in rows])

    def test_json(self):
        pmus = {pmu["name"]: pmu for pmu in self.answer("pfmx pmus --json", host=SKYLAKE)["pmus"]}
        skl = pmus["skl"]
        self.assertEqual([name for name in pmus if pmus[name]["host"]], ["skl"])
        self.assertEqual((skl["counters"], skl["fixed"], skl["counter_width"], skl["linux_names"]),
                         ([0, 1, 2, 3], [0, 1, 2], 48, ["cpu"]))
        self.assertLessEqual({"u", "k", "c", "intx"}, set(skl["modifiers"]))
        self.assertIn("branch-misses", skl["portable_names"])
        self.assertEqual(pmus["amd64_fam15h"]["units"], ["ibs-fetch", "ibs-op"])

    def test_a_cpu_id_is_described_by_core_type(self):
        self.assertRegex(self.output(f"pfmx pmus {ALDER_LAKE}"),
                         "(?s)PMU +adl_glc\n.*cpu_core.*\n\nPMU +adl_grt\n.*counters +0-5\n")
        self.assertRegex(self.output("pfmx pmus amd64_fam15h"), "Fixed counters +none\n")

    def test_the_uncores_counters_are_not_general_ones(self):
        listed = self.output("pfmx pmus")
        for pmu, uncore in ("nhm", 9), ("wsm", 9), ("wsm_dp", 9), ("nhm_ex", 0), ("skl", 0):
            with self.subTest(pmu):
                self.assertRegex(listed, rf"\n{pmu}[ *]+\d+ +4 +3 ")
                self.assertRegex(self.output(f"pfmx pmus {pmu}"),
                                 "General counters +0-3\nFixed counters +16-18\n"
                                 + ("Uncore counters +20-28\n" if uncore else "Counter width"))
                [own] = self.answer(f"pfmx pmus --json {pmu}")["pmus"]
                self.assertEqual(own["socket_counters"], list(range(20, 20 + uncore)))

    def test_names(self):
        answer = self.answer("pfmx pmus --json")
        names = [name for pmu in answer["pmus"] for name in [pmu["name"], *pmu["aliases"]]]
        names += [name for name in answer["processors"] if name not in names]
        listed = self.output("pfmx pmus --names").splitlines()
        self.assertEqual(listed[:len(names)], names)
        self.assertIn("spr_unc_imc", listed[len(names):])

    def test_the_list_ends_with_the_processors_names(self):
        self.assertRegex(self.output("pfmx pmus"), f"\nalderlake +{ALDER_LAKE} +adl_glc adl_grt\n")

    def test_wrong_usage(self):
        self.assert_fails("pfmx pmus skl hsw", WRONG_USAGE, "at most one")
        self.assert_fails("pfmx pmus --names skl", WRONG_USAGE, "stands alone")
