"""No text from a user can steer the terminal."""

import re
import tempfile
from pathlib import Path

from tests.cmd.commands import REFUSED, CommandTest, all_commands, options_of, run
from tests.cmd.test_conventions import on_terminal

# ESC, BEL, backspace, DEL, CSI in UTF-8 and as a lone byte, and a right-to-left override.
HOSTILE = "\033[31m\a\b\x7f\x9b\udc9b\u202e"
CONTROL = re.compile("[\0-\x08\x0b-\x1f\x7f-\x9f\u202e]")
NAMED = f"cpu/event=0x3c,name=a{HOSTILE}/"


class Escapes(CommandTest):
    def assert_clean(self, words, **details):
        """run() decodes strictly, so a stray byte fails too."""
        with self.subTest(words=ascii(words)):
            done = run(words, **details)
            self.assertIn(done.returncode, (0, 1, 2))
            self.assertNotRegex(done.stdout + done.stderr, CONTROL)

    def test_every_option_and_operand(self):
        self.assert_clean(["pfmx", HOSTILE])
        self.assert_clean(["pfmx", "help", HOSTILE])
        for command in all_commands():
            options = options_of(command)
            start = command.split() + ["--pmu", "skl"] * ("--pmu" in options)
            events = ["cycles"] * ("--file" in options)
            tails = [[HOSTILE], [NAMED], [NAMED + "zz"], ["-" + HOSTILE], ["--" + HOSTILE]]
            tails += [[f"{option}={HOSTILE}", *events] for option in options]
            for tail in tails:
                self.assert_clean(start + tail)
                if "--json" in options:
                    self.assert_clean(start + ["--json"] + tail)

    def test_names_in_results_and_conflicts(self):
        for command in "encode", "plan":
            for form in [], ["--json"], ["--format", "perf"]:
                for name in NAMED, "cpu/event=0x3c,name=\033c/":
                    start = ["pfmx", command, "--pmu", "skl", *form]
                    self.assert_clean([*start, name])
                    self.assert_clean([*start, "{" + ",".join([name] * 9) + "}"])
        self.assert_clean(["pfmx", "encode", "--pmu", "skl", "--batch"],
                          stdin=NAMED.encode(errors="surrogateescape"))

    def test_the_environment(self):
        for command in "showevtinfo", "check_events":
            for value in HOSTILE, "1" + HOSTILE:
                self.assert_clean([command], LIBPFM_FORCE_PMU=value, LIBPFM_VERBOSE="1",
                                  LIBPFM_DEBUG="1")

    def test_a_file_name_keeps_its_letters(self):
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder, "év\033\r\x9bts")
            path.write_text("zzz")
            line = ["pfmx", "encode", "--pmu", "skl", "-f", str(path)]
            self.assert_fails(line, REFUSED, "/év????ts:1: ")
            self.assertEqual(self.answer([*line, "--json"], REFUSED)["file"], str(path))

    def test_a_user_cannot_borrow_our_colours(self):
        output = on_terminal(["pfmx", "encode", "--pmu", "skl", "\033[1mzzz"])
        self.assertIn("?[1mzzz", output)
        self.assertEqual(re.findall("\033.*?m", output), ["\033[1;31m", "\033[0m"])
