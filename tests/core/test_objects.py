"""What the built objects import, hold and export."""

import re
import subprocess
import unittest

from tests.cmd.commands import BUILD, ROOT

# Compilers add these by themselves: position-independent code, and distributions' hardening.
FROM_THE_COMPILER = r"_GLOBAL_OFFSET_TABLE_|\.TOC\.|__stack_chk_\w+|__mem\w+_chk|bcmp"
INSTRUMENTED = re.search("-fsanitize|--coverage|-flto", (BUILD / "settings").read_text())

FOLDERS = re.search(r"^ENGINE := (.*)", (ROOT / "Makefile").read_text(), re.M)[1].split()
SOURCES = [source for folder in FOLDERS for source in ROOT.glob(f"src/{folder}/*.c")]
ENGINE = [BUILD / "obj/tables.o",
          *(BUILD / "obj" / source.relative_to(ROOT).with_suffix(".o") for source in SOURCES)]

SHARED_NAMES = {"pfm_initialize", "pfm_get_version", "pfm_strerror", "pfm_find_event"}
OWN_SPELLINGS = {name.replace("pfm_", "pfm3_") for name in SHARED_NAMES}


def output_of(*command):
    return subprocess.run(command, capture_output=True, text=True, check=True).stdout


def symbols(*arguments):
    return set(output_of("nm", "--format=just-symbols", *arguments).split())


def functions_of(*headers):
    text = "".join(header.read_text() for header in headers)
    return set(re.findall(r"^\w[\w *]*?\b(pfmx?_\w+|perfmonctl)\(", text, re.M))


@unittest.skipIf(INSTRUMENTED, "instrumentation adds imports, data and exports of its own")
class Objects(unittest.TestCase):
    def test_the_engine_imports_only_mem_functions_and_strlen(self):
        imports = symbols("--undefined-only", *ENGINE) - symbols("--defined-only", *ENGINE)
        self.assertIn("strlen", imports)
        allowed = rf"mem(cpy|move|set|cmp|chr)|strlen|{FROM_THE_COMPILER}"
        self.assertEqual([name for name in imports if not re.fullmatch(allowed, name)], [])

    def test_the_engine_has_no_writable_data(self):
        for path in ENGINE:
            with self.subTest(path.name):
                sections = re.findall(r"\] (\S+) +\w+ +\w+ \w+ (\w+) \w+ +([A-Z]+) ",
                                      output_of("readelf", "--wide", "--sections", path))
                self.assertTrue(sections)
                # The loader makes .data.rel.ro read-only once it has relocated it.
                self.assertEqual([name for name, size, flags in sections if "W" in flags
                                  and int(size, 16) and not name.startswith(".data.rel.ro")], [])

    def exports(self, library, version):
        exported = symbols("--dynamic", "--defined-only", BUILD / library)
        exported = {name for name in exported if not name.startswith("PFMX_")}
        names = {name.partition("@")[0] for name in exported}
        self.assertEqual(exported, {f"{name}@@{version}" for name in names})
        return names

    def test_libpfmx_exports_just_its_public_functions_and_versions_them(self):
        names = self.exports("libpfmx.so", "PFMX_1")
        public = functions_of(*ROOT.glob("include/perfmon/*.h")) - SHARED_NAMES
        self.assertEqual(names - public, OWN_SPELLINGS | {"pfm3_nhm_data_src_desc"})
        self.assertEqual(functions_of(*(ROOT / "include/perfmon" / header for header in
                                        ("pfmx.h", "pfmx_request.h"))) - names, set())

    def test_libpfm_exports_the_classic_api_under_both_spellings(self):
        classic = {name for name in self.exports("libpfmx.so", "PFMX_1")
                   if not name.startswith("pfmx_")}
        self.assertEqual(self.exports("libpfm.so.3", "PFMX_0"), classic | SHARED_NAMES)

    def test_of_the_archives_only_libpfm_has_the_shared_names(self):
        both = SHARED_NAMES | OWN_SPELLINGS
        self.assertEqual(symbols(BUILD / "libpfmx.a") & both, OWN_SPELLINGS)
        self.assertEqual(symbols("--defined-only", BUILD / "libpfm.a") & both, both)
