"""Runs the examples of README.md, CONTRIBUTING.md and docs/*.md.

Each page gets a scratch folder that looks like a built checkout, with the commands on PATH and
pfmx known to pkg-config. Its blocks run there in order.

- ```console: each "$ " command must print the lines below it; "..." elides text or lines.
- ```c with a main function: it must compile without warnings, exit 0, and print the ```text block
  that follows it in the same section, if one does. If its first line is a comment that starts with
  a file name, such as /* first.c */, later commands find it under that name.
- ```sh: no command of it may fail, and it must print the ```text block that follows, if one does.
  After the line <!-- not run: WHY -->, it is only checked for its syntax, for the subcommands and
  options of pfmx's programs, and for make's targets.
- After the line <!-- output depends on the host -->, a block must run, but may print anything and
  may refuse (exit 1).

Other blocks are not run, nor those that need the perf_event backend in a build without it.
"""

import os
import re
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path

from tests.docs.page import HOST_MARKER, Command, blocks_of, commands_of, shows
from tests.docs.shell import script_faults

ROOT = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ.get("BUILD", ROOT / "build")).resolve()
REFUSED, WRONG_USAGE = 1, 2
# The drop-in for libpfm4 is built if and only if the perf_event backend is.
HAS_PERF_EVENT = (BUILD / "libpfm4.a").exists()

# Under gcov, a program would complain of the counts that an earlier one of its name has left.
PRELUDE = f'cc() {{ rm -f ./*.gcda; command {os.environ.get("DOCS_CC", "cc")} "$@"; }}\n'
# Marks the end of a command's output with its status, and keeps that for an "echo $?".
REPORT = "status_=$?; printf '\\0%d\\0' $status_; (exit $status_)\n"


def furnish(folder):
    for name in "events", "examples", "gen", "include":
        shutil.copytree(ROOT / name, folder / name)
    (folder / "build").symlink_to(BUILD)
    for name, headers, libraries in [("pfmx", "include", "-Lbuild -lpfmx"),
                                     ("pfmx-libpfm4", "include/libpfm4", "build/libpfm4.a")]:
        (folder / f"{name}.pc").write_text(f"Name: {name}\nDescription: this build\nVersion: 0\n"
                                           f"Cflags: -I{headers}\nLibs: {libraries}\n")


def run(commands, folder):
    """Run the commands in one shell, and return the output and the status of each."""
    environment = {name: value for name, value in os.environ.items() if "PFM" not in name}
    environment.update(PATH=f"{BUILD}:{os.environ['PATH']}", LD_LIBRARY_PATH=str(BUILD),
                       PKG_CONFIG_PATH=str(folder), LC_ALL="C")
    script = PRELUDE + "".join(command.text + REPORT for command in commands)
    parts = subprocess.run(["bash", "-c", script], cwd=folder, env=environment, timeout=120,
                           stdin=subprocess.DEVNULL, stdout=subprocess.PIPE,
                           stderr=subprocess.STDOUT, encoding="utf-8").stdout.split("\0")
    if len(parts) <= 2 * len(commands):
        raise ValueError(f"the shell stopped early: {parts[-1]}")
    return list(zip(parts[::2], map(int, parts[1::2])))


def command_faults(commands, block, folder, worst_status):
    for command, (output, status) in zip(commands, run(commands, folder)):
        where = f"line {block.line}: $ {command.text}"
        if status > (REFUSED if block.host_dependent else worst_status):
            yield f"{where}exited with {status}:\n{output}"
        elif not block.host_dependent and not shows(command.shown, output):
            yield (f"{where}The page shows:\n{command.shown}It printed:\n{output}"
                   f"If that is as it should be, put {HOST_MARKER} above the block.")


def output_faults(script, block, following, folder):
    has_output = following and following.language == "text" and not following.follows_heading
    if has_output:
        block.host_dependent |= following.host_dependent
    command = Command(script, following.text if has_output else "...")
    yield from command_faults([command], block, folder, worst_status=0)


def shell_faults(block, following, folder):
    if block.not_run:
        return [f"line {block.line}: {fault}" for fault in script_faults(block.text, BUILD)]
    script = f"(set -e -o pipefail\n{block.text})\n"
    return [f"{fault}\nIf it cannot run here, put <!-- not run: WHY --> above the block."
            for fault in output_faults(script, block, following, folder)]


def program_faults(block, following, folder):
    named = re.match(r"/[*/] *([\w-]+)\.c\b", block.text)
    name = named[1] if named else "example"
    (folder / f"{name}.c").write_text(block.text)
    build = f"cc -Wall -Wextra -Werror {name}.c $(pkg-config --cflags --libs pfmx) -o {name}\n"
    [(messages, status)] = run([Command(build)], folder)
    if status:
        yield f"line {block.line}: the program does not compile:\n{messages}"
        return
    yield from output_faults(f"./{name}\n", block, following, folder)


def faults_of(page):
    blocks = blocks_of(page)
    faults = []
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        furnish(folder)
        for block, following in zip(blocks, blocks[1:] + [None]):
            if not HAS_PERF_EVENT and re.search("pfmx_perf_event|pfmx-libpfm4", block.text):
                continue
            if block.language in ("sh", "bash", "shell"):
                faults += shell_faults(block, following, folder)
            elif block.language == "console":
                faults += command_faults(commands_of(block.text), block, folder, WRONG_USAGE)
            elif block.language == "c" and re.search(r"\bmain\(", block.text):
                faults += program_faults(block, following, folder)
    return faults


class Manual(unittest.TestCase):
    def test_every_example_does_what_its_page_shows(self):
        pages = [ROOT / "README.md", ROOT / "CONTRIBUTING.md", *sorted(ROOT.glob("docs/*.md"))]
        self.assertTrue(pages)
        for page in pages:
            with self.subTest(page=str(page.relative_to(ROOT))):
                if faults := faults_of(page.read_text(encoding="utf-8")):
                    self.fail("\n\n".join(["", *faults]))
