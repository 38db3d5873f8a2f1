"""Runs the built commands."""

import json
import os
import re
import shlex
import subprocess
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ.get("BUILD", ROOT / "build")).resolve()
REFUSED, WRONG_USAGE = 1, 2
ENVIRONMENT = {name: value for name, value in os.environ.items()
               if not name.startswith(("LIBPFM", "NO_COLOR"))} | {"TERM": "xterm"}


def argv_of(line, folder=BUILD):
    words = shlex.split(line) if isinstance(line, str) else line
    return [folder / words[0], *words[1:]]


def run(line, stdin=b"", host=None, **variables):
    """Run a command line or a list of words. With `host`, the command sees that CPU id."""
    if host is not None:
        variables["FAKE_CPU"] = host
    done = subprocess.run(argv_of(line, BUILD if host is None else BUILD / "tests/cmd"),
                          input=stdin, capture_output=True, env=ENVIRONMENT | variables, timeout=60)
    done.stdout, done.stderr = done.stdout.decode(), done.stderr.decode()
    return done


def unwrapped(text):
    return " ".join(text.split())


def registers(rows):
    return {row["num"]: int(row["value"], 16) for row in rows}


def all_commands():
    listed = run("pfmx --help").stdout.split("Commands:\n")[1].split("\n\n")[0]
    subcommands = re.findall(r"^  (\w+) ", listed, re.M)
    return [f"pfmx {name}" for name in subcommands] + ["showevtinfo", "check_events"]


def options_of(command):
    return re.findall(r"^  (?:-\w,|   ) (--[\w-]+)", run(f"{command} --help").stdout, re.M)


class CommandTest(unittest.TestCase):
    maxDiff = None

    def output(self, line, status=0, **details):
        done = run(line, **details)
        self.assertEqual(done.returncode, status, done.stdout + done.stderr)
        return done.stdout

    def answer(self, line, status=0, **details):
        """The one JSON object that the command prints."""
        output = self.output(line, status, **details)
        self.assertEqual(output.count("\n"), 1, output)
        return json.loads(output)

    def assert_fails(self, line, status, words, **details):
        done = run(line, **details)
        self.assertEqual(done.returncode, status, done.stdout + done.stderr)
        self.assertIn(words, unwrapped(done.stderr))
        return done
