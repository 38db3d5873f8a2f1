"""--cpuid: detection for another machine, from what `cpuid -r` printed there.

The leaves are from the InstLatx64 collection of CPUID dumps.
Leaf 0x8000001b, and the bits that tests change in the others, are those of the vendors' manuals.
"""

import tempfile
from pathlib import Path

from tests.cmd.commands import REFUSED, WRONG_USAGE, CommandTest

P_CORES_ONLY = {
    0x0: "20 756e6547 6c65746e 49656e69",
    0x1: "90675 100800 7ffafbbf bfebfbff",
    0x7: "1 239ca7eb 98c007ac fc184410",
    0xA: "8300805 0 f 8604",
    0x1A: "0 0 0 0",
}
P_CORE = {
    0x0: "20 756e6547 6c65746e 49656e69",
    0x1: "90672 800800 7ffafbbf bfebfbff",
    0x7: "2 239c27eb 98c007ac fc18c410",
    0xA: "7300605 0 7 8603",
    0x1A: "40000001 0 0 0",
}
SKYLAKE = {
    0x0: "16 756e6547 6c65746e 49656e69",
    0x1: "506e3 100800 7ffafbbf bfebfbff",
    0x7: "0 29c6fbf 0 9c002400",
    0xA: "7300404 0 0 603",
}
CANNON_LAKE = {
    0x0: "16 756e6547 6c65746e 49656e69",
    0x1: "60663 100800 7ffafbbf bfebfbff",
    0x7: "0 f2bf67eb e 9c000000",
    0xA: "7300404 0 0 603",
}
HYGON = {
    0x0: "d 6f677948 656e6975 6e65476e",
    0x1: "900f02 100800 74d83209 178bfbff",
    0x80000000: "8000001f 6f677948 656e6975 6e65476e",
    0x80000001: "900f02 60000000 35c233ff 2fd3fbff",
    0x8000001B: "3ff 0 0 0",
}
ZEN4 = {
    0x0: "10 68747541 444d4163 69746e65",
    0x1: "a10f11 c00800 7efa320b 178bfbff",
    0x80000000: "80000028 68747541 444d4163 69746e65",
    0x80000001: "a10f11 40000000 75c237ff 2fd3fbff",
    0x8000001B: "bff 0 0 0",
    0x80000022: "7 304106 fff 0",
}
E_CORE = P_CORE | {0x1A: "20000001 0 0 0"}
EAX, EBX, ECX, EDX = range(4)
PMUS, ENCODE = "pfmx pmus --json --cpuid -", "pfmx encode --json --cpuid - "
LIMIT = 128 << 20


def changed(core, leaf, register, set_bits=0, clear_bits=0):
    words = core[leaf].split()
    words[register] = f"{int(words[register], 16) & ~clear_bits | set_bits:x}"
    return core | {leaf: " ".join(words)}


def dump(*cores):
    lines = []
    for number, core in enumerate(cores):
        lines.append(f"CPU {number}:\n")
        for leaf, words in core.items():
            values = (f"e{r}x=0x{word:0>8}" for r, word in zip("abcd", words.split()))
            lines.append(f"   0x{leaf:08x} 0x00: {' '.join(values)}\n")
    return "".join(lines).encode()


class Detection(CommandTest):
    def pmus(self, *cores):
        return self.answer(PMUS, stdin=dump(*cores))["pmus"]

    def test_the_pmus_and_their_counters(self):
        def showing(count):
            return changed(P_CORES_ONLY, 0xA, EAX, count << 8, 0xFF00)

        both = [("adl_glc", 8), ("adl_grt", 6)]
        rows = [([P_CORE, E_CORE], both), ([E_CORE], both), ([P_CORES_ONLY], both[:1]),
                ([showing(6)], both[1:]), ([showing(0)], both),
                ([showing(4)], [("adl_glc", 4), ("adl_grt", 4)]),
                ([changed(P_CORES_ONLY, 1, EAX, 0xD0670, 0xFFFFF)], both[:1]),
                ([HYGON], [("amd64_fam17h_zen1", 6)]), ([ZEN4], [("amd64_fam19h_zen4", 6)])]
        for number, (cores, want) in enumerate(rows):
            with self.subTest(row=number):
                self.assertEqual([(p["name"], len(p["counters"])) for p in self.pmus(*cores)], want)

    def test_the_fallback_has_the_width_of_the_leaf(self):
        (pmu,) = self.pmus(changed(CANNON_LAKE, 1, EAX, 0xF00E0, 0xF00F0))
        self.assertEqual((pmu["name"], pmu["fallback"], pmu["counter_width"]),
                         ("ix86arch", True, 48))
        self.assertFalse(self.pmus(SKYLAKE)[0]["fallback"])

    def test_hidden_counters_are_told(self):
        hidden = SKYLAKE | {0xA: "0 0 0 0"}
        self.assertEqual([self.pmus(c)[0]["no_counters"] for c in (SKYLAKE, hidden)], [False, True])
        self.assertRegex(self.output("pfmx pmus --cpuid -", stdin=dump(hidden)),
                         "Exposed counters +none")

    def test_tsx_force_abort_reserves_counter_3(self):
        rows = [(SKYLAKE, [3]), (changed(SKYLAKE, 7, EDX, 1 << 11), []),
                (changed(SKYLAKE, 7, EDX, 0, 1 << 13), []),
                (changed(P_CORES_ONLY, 7, EDX, 1 << 13), [])]
        for number, (core, reserved) in enumerate(rows):
            with self.subTest(row=number):
                self.assertEqual(self.pmus(core)[0]["reserved"]["counters"], reserved)
                self.output(ENCODE + "r1c4 r2c4 r8c4 r20c4", REFUSED if reserved else 0,
                            stdin=dump(core))

    def test_without_svm_there_is_no_guest(self):
        without = dump(changed(ZEN4, 0x80000001, ECX, 0, 1 << 2))
        self.assertIn("0x20000530076", self.output(ENCODE + "r76:ukH", stdin=dump(ZEN4)))
        self.assertIn('"0x530076"', self.output(ENCODE + "r76:ukH", stdin=without))
        self.output(ENCODE + "r76:G", REFUSED, stdin=without)

    def test_without_perfmon_v2_there_is_no_global_control(self):
        self.assertIn("0xc0000301", self.output(ENCODE + "cycles", stdin=dump(ZEN4)))
        hidden = ZEN4 | {0x80000022: "0 0 0 0"}
        self.assertNotIn("0xc0000301", self.output(ENCODE + "cycles", stdin=dump(hidden)))

    def test_the_units_follow_the_leaves(self):
        two_each = dump(ZEN4 | {0x80000022: "7 41006 9 0"})  # and 4 for the fabric
        for words in "zen4_umc1::umc_mem_clk", "--pmu zen4_umc1 umc_mem_clk":
            with self.subTest(words):
                self.assertIn("0xc0010808", self.output(ENCODE + words, stdin=dump(ZEN4)))
                self.assertIn("0xc0010804", self.output(ENCODE + words, stdin=two_each))
                self.output(ENCODE + words.replace("umc1", "umc2"), REFUSED, stdin=two_each)
        decoded = self.output("pfmx decode --cpuid - 0xc0010804=0x80000000", stdin=two_each)
        self.assertIn("umc1::umc_mem_clk", decoded)
        self.output(ENCODE + "ibs_op:l3missonly", stdin=dump(ZEN4))
        without = dump(changed(ZEN4, 0x8000001B, EAX, 0, 1 << 11))
        self.output(ENCODE + "ibs_op:l3missonly", REFUSED, stdin=without)


class Commands(CommandTest):
    def test_every_command_takes_it_over_the_host_and_the_variable(self):
        for command in ("pfmx encode --json cycles", "pfmx plan --json cycles", "check_events",
                        "pfmx decode --json 0x3c", "showevtinfo --json BACLEARS"):
            with self.subTest(command=command):
                output = self.output(f"{command} --cpuid -", stdin=dump(P_CORES_ONLY),
                                     host="GenuineIntel-6-5E", LIBPFM_FORCE_PMU="16")
                self.assertRegex(output, '"adl_glc"|PMU model: .*(Alder|Golden)')

    def test_a_name_or_a_prefix_picks_a_core_type(self):
        hybrid = dump(P_CORE, E_CORE)
        rows = [("--pmu adl_grt cycles", "adl_grt", [None]),
                ("adl_grt::cycles", "adl_glc", ["adl_grt"]),
                ("cycles", "adl_glc", [None, "adl_grt"])]
        for words, pmu, units in rows:
            with self.subTest(words=words):
                answer = self.answer(ENCODE + words, stdin=hybrid)
                self.assertEqual(answer["pmu"], pmu)
                self.assertEqual([event.get("unit") for event in answer["events"]], units)
        self.assert_fails("pfmx pmus --cpuid - skl", REFUSED, "it has adl_glc, adl_grt",
                          stdin=hybrid)

    def test_a_processor_without_a_table(self):
        centaur = dump(SKYLAKE | {0: "a 746e6543 736c7561 48727561"})
        self.assert_fails("pfmx pmus --cpuid -", REFUSED, "no table for the processor",
                          stdin=centaur)

    def test_wrong_usage(self):
        self.assert_fails("pfmx pmus --cpuid a --cpuid b", WRONG_USAGE, "given twice")
        self.assert_fails("pfmx pmus --cpuid a --names", WRONG_USAGE, "stands alone")

    def test_standard_input_holds_the_dump_or_the_events(self):
        for command in ("pfmx encode --batch", "pfmx encode -f -", "pfmx plan -f -",
                        "check_events -f -"):
            with self.subTest(command), tempfile.NamedTemporaryFile() as file:
                self.assert_fails(f"{command} --cpuid -", WRONG_USAGE, "--cpuid needs a file",
                                  stdin=dump(SKYLAKE))
                file.write(dump(SKYLAKE))
                file.flush()
                self.assertIn("Skylake", self.output(f"{command} --cpuid {file.name}",
                                                     stdin=b"cycles\n"))


class Files(CommandTest):
    def test_as_users_save_them(self):
        text = dump(SKYLAKE)
        want = self.answer(PMUS, stdin=text)
        self.assertEqual(want["pmus"][0]["name"], "skl")
        rows = [text.replace(b"\n", b"\r\n"), text.replace(b"\n", b"\r"), b"\xef\xbb\xbf" + text,
                text.replace(b"\n", b" \t\n\n"), text.upper(), text.lower(), text.rstrip(),
                text.replace(b" ", b"\t").replace(b"=", b" = "), text.replace(b"CPU 0:", b"CPU:"),
                text.replace(b"CPU 0:", b""), dump(*[SKYLAKE] * 8192),
                text + b"0x00000007 0x01: eax=0x00000000 ebx=0x00000000"
                       b" ecx=0x00000000 edx=0x00000000"]
        for number, saved in enumerate(rows):
            with self.subTest(row=number):
                self.assertEqual(self.answer(PMUS, stdin=saved), want)

    def test_a_fault_has_its_line(self):
        text = dump(SKYLAKE)
        rows = [(b"\n", None, "no CPUID leaves"), (text[:-3], 5, "eight hex digits"),
                (text.replace(b"\n", b"\r\n") + b"\r\nbye", 7, "as \"cpuid -r\" prints"),
                (b'CPU 0:\n   vendor_id = "GenuineIntel"\n', 2, "as \"cpuid -r\" prints"),
                (text.replace(b"ebx=0x", b"ebx=0x1"), 2, "ebx=0x"),
                (text.rstrip() + b" x", 5, "follows"),
                (text.decode().encode("utf-16"), 1, "UTF-16"),
                (text + b"CPU 1:", 6, "leaf 0x0 is missing"),
                (text[:text.index(b"0x0000000a 0x00")], 1, "leaf 0xa is missing"),
                (dump(SKYLAKE, HYGON), 6, "other PMUs"),
                (text + dump(HYGON).replace(b"CPU 0:", b""), 7, "other values")]
        for saved, line, words in rows:
            with self.subTest(words=words, line=line):
                answer = self.answer(PMUS, REFUSED, stdin=saved)
                self.assertEqual((answer["file"], answer.get("line")), ("<stdin>", line))
                self.assertIn(words, answer["message"])

    def test_by_path(self):
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder, "cpu.txt")
            command = f"pfmx pmus --cpuid {path}"
            self.assert_fails(command, REFUSED, "cpu.txt: No such file")
            self.assert_fails(f"pfmx pmus --cpuid {folder}", REFUSED, "Is a directory")
            path.write_bytes(dump(SKYLAKE))
            self.assertRegex(self.output(command), "(?s)PMU +skl\n.*Reserved counters +3\n")
            with path.open("ab") as file:
                file.truncate(LIMIT + 1)
            self.assert_fails(command, REFUSED, "at most 128 MiB")

    def test_a_stream_has_the_same_limit(self):
        self.assert_fails("pfmx pmus --cpuid -", REFUSED, "at most 128 MiB",
                          stdin=b" " * (LIMIT + 1))


class CoreTypes(CommandTest):
    def folders(self, options, *cores):
        answer = self.answer(f"{ENCODE}{options} cycles", stdin=dump(*cores))
        return [event["perf"]["pmu"] for event in answer["events"]]

    def test_a_hybrid_model_with_one_core_type_has_the_folder_cpu(self):
        self.assertEqual(self.folders("", P_CORES_ONLY), ["cpu"])
        self.assertEqual(self.folders("--pmu adl_glc", P_CORE, E_CORE), ["cpu_core"])

    def test_a_processors_name_picks_the_core_types_that_are_there(self):
        self.assertEqual(self.folders("--pmu alderlake", P_CORE, E_CORE), ["cpu_core", "cpu_atom"])
        self.assertEqual(self.folders("--pmu alderlake", P_CORES_ONLY), ["cpu"])
        self.assert_fails("pfmx encode --cpuid - --pmu lunarlake cycles", REFUSED,
                          "it has adl_glc, adl_grt", stdin=dump(P_CORE))
