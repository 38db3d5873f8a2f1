"""The public structs against their record."""

import difflib
import re
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path

from tests.abi.layout import ASSERTIONS, RECORD, ROOT, assertions_of, layouts, record_of

# Opaque bytes, and a pair.
COMPLETE = {"pfmx_event", "pfmx_span"}


def changes(recorded, current):
    lines = difflib.unified_diff(recorded.splitlines(), current.splitlines(), n=0)
    return [line for line in lines if re.match(r"[-+][^-+]", line)]


def without_room(structs):
    return [name for name, (struct, _) in structs.items()
            if list(struct.offsets)[-1] != "reserved_words" and name not in COMPLETE]


class Layout(unittest.TestCase):
    maxDiff = None

    @classmethod
    def setUpClass(cls):
        cls.structs = layouts()

    def test_every_struct_is_found(self):
        text = "".join(path.read_text() for path in ROOT.glob("include/perfmon/*.h"))
        self.assertEqual(set(self.structs), set(re.findall(r"(?:struct|union) (pfmx_\w+) {", text)))

    def test_no_size_or_offset_has_changed(self):
        self.assertEqual(changes(RECORD.read_text(), record_of(self.structs)), [],
                         "If this keeps the ABI, or the soname rises, run make renew-abi.")

    def test_the_library_asserts_every_size(self):
        self.assertEqual(changes(ASSERTIONS.read_text(), assertions_of(self.structs)), [])

    def test_every_struct_ends_in_reserved_words(self):
        self.assertEqual(without_room(self.structs), [])


class Breaks(unittest.TestCase):
    """The checks above, on headers that a test has changed."""

    def edit(self, old, new):
        include = Path(self.enterContext(tempfile.TemporaryDirectory()))
        shutil.copytree(ROOT / "include/perfmon", include / "perfmon")
        header = include / "perfmon/pfmx_request.h"
        self.assertIn(old, header.read_text())
        header.write_text(header.read_text().replace(old, new))
        return include

    def test_members_that_change_places_are_noticed(self):
        structs = layouts(self.edit("size_t offset, length;", "size_t length, offset;"))
        self.assertIn("+pfmx_span.offset 8 4", changes(RECORD.read_text(), record_of(structs)))

    def test_a_change_on_i386_alone_is_noticed(self):
        structs = layouts(self.edit("size_t offset, length;", "uint64_t offset, length;"))
        self.assertIn("+pfmx_span 16 16", changes(RECORD.read_text(), record_of(structs)))

    def test_a_new_struct_without_reserved_words_is_noticed(self):
        include = self.edit("struct pfmx_span {", "struct pfmx_new { int a; };\nstruct pfmx_span {")
        self.assertIn("pfmx_new", without_room(layouts(include)))

    def test_the_library_does_not_compile_with_another_size(self):
        include = self.edit("size_t offset, length;", "size_t offset, length, more;")
        done = subprocess.run(["cc", f"-I{include}", "-fsyntax-only", ASSERTIONS],
                              capture_output=True, text=True)
        self.assertIn("pfmx_span: see make renew-abi", done.stderr)

    def test_members_of_unnamed_types_are_recorded(self):
        include = self.edit("size_t offset, length;",
                            "union { int a; struct { int b, c; } d; }; struct pfmx_lbr e;")
        self.assertEqual(layouts(include)["pfmx_span"][0].offsets,
                         {"a": "0", "d": "0", "d.b": "0", "d.c": "4", "e": "8"})
