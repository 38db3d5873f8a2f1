"""Checks a shell block that is not run: its syntax, and the words that are pfmx's own."""

import functools
import re
import subprocess
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]

# A program of the project where a command can start, and its arguments up to where that ends.
CALL = re.compile(r"(?:^|[|;&(`]|\b(?:sudo|do|then) )\s*(?:\w+=\S* +)*(?:\./|build/)?"
                  r"(pfmx|showevtinfo|check_events|configure|make)(?![^\s)])([^|;&()<>`\n]*)", re.M)


@functools.cache
def options_of(*command):
    """Those in its help; None if it has no help, as a misspelt subcommand has not."""
    result = subprocess.run([*command, "--help"], capture_output=True, text=True, timeout=60)
    return None if result.returncode else set(re.findall(r"(?<![\w-])--?\w[\w-]*", result.stdout))


@functools.cache
def make_targets():
    rules = "".join(path.read_text() for pattern in ("Makefile", "[!b]*/**/rules.mk")
                    for path in ROOT.glob(pattern))
    return {name for names in re.findall(r"^([a-z][^:=\n]*):(?!=)", rules, re.M)
            for name in names.split()}


def unknown_words(program, words, build):
    if program == "make":
        return [word for word in words
                if re.fullmatch(r"[a-z][\w-]*", word) and word not in make_targets()]
    has_subcommand = program == "pfmx" and words and not words[0].startswith("-")
    subcommand = words[:1] if has_subcommand else []
    known = options_of((ROOT if program == "configure" else build) / program, *subcommand)
    if known is None:
        return subcommand or ["--help"]
    options = (re.match(r"--[\w-]+|-\w", word) for word in words)
    return [option[0] for option in options if option and option[0] not in known]


def script_faults(script, build):
    syntax = subprocess.run(["bash", "-n"], input=script, capture_output=True, text=True)
    if syntax.stderr:
        yield syntax.stderr
    code = re.sub(r"(^|\s)#.*", "", script.replace("\\\n", " "), flags=re.M)
    for program, arguments in CALL.findall(code):
        words = re.sub(r"'[^']*'|\"[^\"]*\"", "TEXT", arguments).split()
        for word in unknown_words(program, words, build):
            yield f"{program} does not take {word}"
