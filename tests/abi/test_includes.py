"""Which parts of src/ may include which."""

import re
import unittest
from graphlib import CycleError, TopologicalSorter
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
SRC, INCLUDE = ROOT / "src", ROOT / "include"

# A folder may include its own files, and those of the rows above it.
ROWS = [["freestanding"], ["base"], ["solver"], ["family"], ["core"],
        ["plan", "decode", "find", "export"], ["host"],
        ["os"], ["classic", "pfm4"], ["cmd"], ["python"]]
GENERATED = {"generated.h": "base", "pfm4_generated.h": "pfm4"}
ROW_OF = {folder: number for number, row in enumerate(ROWS) for folder in row}


def includes_of(path):
    """The project's files that one includes. A generated header stands for its folder."""
    for sign, name in re.findall(r'^\s*#\s*include\s*(["<])(.+?)[">]', path.read_text(), re.M):
        if name in GENERATED:
            yield SRC / GENERATED[name] / name
            continue
        folders = [path.parent] * (sign == '"') + [INCLUDE, SRC]
        found = [(folder / name).resolve() for folder in folders if (folder / name).exists()]
        if sign == '"' and not found:
            raise FileNotFoundError(f"{path}: {name}")
        yield from found[:1]


def folder_of(path):
    """Its folder of src/; None for the public headers, and for files beside the folders."""
    parts = path.relative_to(ROOT).parts
    return parts[1] if parts[0] == "src" and len(parts) > 2 else None


def may_include(source, header):
    ours, theirs = folder_of(source), folder_of(header)
    if header.is_relative_to(INCLUDE):
        return True
    if not ours or not theirs:
        return False
    if ours == "python":
        return theirs in ("python", "cmd")
    return ours == theirs or ours != "cmd" and ROW_OF[theirs] < ROW_OF[ours]


class Includes(unittest.TestCase):
    maxDiff = None

    @classmethod
    def setUpClass(cls):
        cls.graph = {path: list(includes_of(path))
                     for path in sorted([*SRC.rglob("*.[ch]"), *INCLUDE.rglob("*.h")])}

    def test_every_folder_has_a_row(self):
        self.assertEqual(set(map(folder_of, self.graph)) - set(ROW_OF), {None})

    def test_includes_are_found(self):
        self.assertIn(SRC / "solver/assign.h", self.graph[SRC / "solver/assign.c"])

    def test_the_rule(self):
        for source, header, allowed in [
            ("src/core/a.c", "src/base/b.h", True),
            ("src/family/a.c", "src/core/b.h", False),
            ("src/plan/a.c", "src/find/b.h", False),
            ("src/cmd/pfmx/a.c", "src/cmd/b.h", True),
            ("src/cmd/a.c", "include/perfmon/b.h", True),
            ("src/cmd/a.c", "src/base/b.h", False),
            ("src/python/native/a.c", "src/cmd/b.h", True),
            ("src/python/native/a.c", "src/base/b.h", False),
            ("include/perfmon/a.h", "src/base/b.h", False),
        ]:
            with self.subTest(source=source, header=header):
                self.assertEqual(may_include(ROOT / source, ROOT / header), allowed)

    def test_folders_include_only_those_above_and_commands_only_public_headers(self):
        self.assertEqual([f"{source.relative_to(ROOT)} includes {header.relative_to(ROOT)}"
                          for source, headers in self.graph.items() for header in headers
                          if not may_include(source, header)], [])

    def test_there_is_no_circle(self):
        try:
            TopologicalSorter(self.graph).prepare()
        except CycleError as error:
            self.fail(" <- ".join(str(path.relative_to(ROOT)) for path in error.args[1]))
