"""What all commands do alike."""

import os
import pty
import re
import shlex
import subprocess

from tests.cmd.commands import (ENVIRONMENT, ROOT, WRONG_USAGE, CommandTest, all_commands, argv_of,
                                run)

WRITERS = ["pfmx --help", "pfmx encode --version", "pfmx pmus", "pfmx encode --pmu skl cycles",
           "pfmx encode --pmu skl --json --batch", "showevtinfo --pmu skl",
           "check_events --pmu skl"]


def on_terminal(line, **variables):
    ours, theirs = pty.openpty()
    subprocess.run(argv_of(line), stdout=theirs, stderr=theirs, env=ENVIRONMENT | variables)
    # A terminal passes its output on in pieces and in its own time, so a mark shows the end.
    os.write(theirs, b"\0")
    output = b""
    while not output.endswith(b"\0"):
        output += os.read(ours, 4096)
    os.close(ours)
    os.close(theirs)
    return output[:-1].decode()


class Conventions(CommandTest):
    def test_help_and_version(self):
        header = (ROOT / "include/perfmon/pfmx.h").read_text()
        version = re.search(r'PFMX_VERSION "(.*)"', header)[1]
        for command in ["pfmx", *all_commands()]:
            with self.subTest(command=command):
                text = self.output(f"{command} --help")
                self.assertTrue(text.startswith(f"Usage: {command} "), text)
                self.assertLessEqual(max(map(len, text.splitlines())), 100)
                self.assertEqual(self.output(f"{command} -h"), text)
                if command.startswith("pfmx"):
                    self.assertEqual(self.output(command.replace("pfmx", "pfmx help")), text)
                self.assertEqual(self.output(f"{command} --version").split()[-1], version)

    def test_the_examples_in_help_work(self):
        for command in ["pfmx", *all_commands()]:
            examples = self.output(f"{command} --help").partition("Examples:\n")[2].split("\n\n")[0]
            for example in re.findall(r"^  (\w+ .*--pmu .*)", examples, re.M):
                if not {"-f", "|", ">", "<", "--batch"} & set(shlex.split(example)):
                    with self.subTest(example=example):
                        self.assertTrue(self.output(example))

    def test_wrong_usage(self):
        rows = [
            ("pfmx", "Usage: pfmx COMMAND"),
            ("pfmx zzz", 'unknown command "zzz"'),
            ("pfmx --pmu skl encode", "a command must come before --pmu"),
            ("pfmx encode --pmu", "--pmu needs a value"),
            ("pfmx encode -f", "--file needs a value"),
            ("pfmx encode --json=1", "--json takes no value"),
            ("showevtinfo -Z", "unknown option -Z"),
            *((f"{command} --zzz", f'option --zzz Try "{command} --help"')
              for command in all_commands()),
        ]
        for line, words in rows:
            with self.subTest(line=line):
                self.assertEqual(self.assert_fails(line, WRONG_USAGE, words).stdout, "")

    def test_a_failed_write_is_a_failure(self):
        reading, writing = os.pipe()
        os.close(reading)
        with open("/dev/full", "wb") as full, open(writing, "wb") as closed:
            for line in WRITERS:
                for sink, cause in (full, b"No space left"), (closed, b"Broken pipe"):
                    with self.subTest(line=line, cause=cause):
                        # Python ignores SIGPIPE, and here the command inherits that.
                        done = subprocess.run(argv_of(line), input=b"cycles\n" * 1000, stdout=sink,
                                              stderr=subprocess.PIPE, restore_signals=False)
                        self.assertEqual(done.returncode, 1)
                        self.assertIn(b"cannot write to standard output: " + cause, done.stderr)

    def test_colour_only_on_a_terminal_that_wants_it(self):
        for line in "pfmx encode --pmu skl cycles", "pfmx encode --pmu skl zzzzzz":
            with self.subTest(line=line):
                done = run(line)
                self.assertNotIn("\033", done.stdout + done.stderr)
                self.assertIn("\033[", on_terminal(line))
                self.assertIn("\033[", on_terminal(line, NO_COLOR=""))
                self.assertNotIn("\033", on_terminal(line, NO_COLOR="1"))
                self.assertNotIn("\033", on_terminal(line, TERM="dumb"))
        self.assertNotIn("\033", on_terminal("pfmx encode --pmu skl --json cycles"))
