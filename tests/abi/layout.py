"""Asks the compiler for the layout of the native API's structs.

Run as a program, by `make renew-abi`, it writes the record and the library's size assertions.
The classic API's structs are not here: libpfm 3.10 fixed them, and conformance-headers checks them.
"""

import re
import subprocess
from dataclasses import dataclass
from pathlib import Path

HERE = Path(__file__).resolve().parent
ROOT = HERE.parents[1]
RECORD, ASSERTIONS = HERE / "layout.txt", ROOT / "src/abi.c"
TARGETS = "x86_64-linux-gnu", "i386-linux-gnu"

RECORD_HEAD = """\
# The size of each public struct and the offset of each member, in bytes: x86-64, then i386.
# Written by `make renew-abi`. Once released, only a `reserved_words` may move, to make room.
"""
ASSERTIONS_HEAD = """\
/* Programs hold the public structs by value, so their sizes are fixed. From make renew-abi. */
{includes}
/* The sizes with 64-bit pointers, and on i386. Other targets have no record. */
#if defined(__LP64__)
#define HAS_SIZE(name, lp64, ia32) (sizeof(struct name) == (lp64))
#elif defined(__i386__) && defined(__ELF__)
#define HAS_SIZE(name, lp64, ia32) (sizeof(struct name) == (ia32))
#else
#define HAS_SIZE(name, lp64, ia32) 1
#endif

#define SIZE(name, ...) _Static_assert(HAS_SIZE(name, __VA_ARGS__), #name ": see make renew-abi")

"""


@dataclass
class Struct:
    size: int
    offsets: dict[str, str]  # a bit-field's is "BYTE:FIRST-LAST"


def headers_of(include):
    return sorted(f"perfmon/{path.name}" for path in include.glob("perfmon/pfmx*.h"))


def structs_of(include, target):
    dump = subprocess.run(
        ["clang", f"--target={target}", "-ffreestanding", "-nostdlibinc", f"-I{include}",
         f"-I{HERE}/include", "-fsyntax-only", "-Xclang", "-fdump-record-layouts-complete", "-xc",
         *(f"-include{header}" for header in headers_of(include)), "/dev/null"],
        stdout=subprocess.PIPE, text=True, check=True).stdout
    records = re.findall(r"\| (?:struct|union) (pfmx_\w+)\n(.*?)\[sizeof=(\d+)", dump, re.S)
    return {name: Struct(int(size), offsets_in(body)) for name, body, size in records}


def offsets_in(body):
    """Clang indents the members of members. Those of a public type are left to its own record."""
    offsets, parents = {}, []
    for offset, indent, kind, name in re.findall(r"^ *(\S+) \|( +)(\S.*) (\w*)$", body, re.M):
        parents[len(indent) // 2 - 1:] = [(kind, name)]
        if name and all("(" in outer for outer, _ in parents[:-1]):
            offsets[".".join(name for _, name in parents if name)] = offset
    return offsets


def layouts(include=ROOT / "include"):
    """Each struct's name, with its layout on each target."""
    wide, narrow = (structs_of(include, target) for target in TARGETS)
    return {name: (wide[name], narrow[name]) for name in sorted(wide)}


def record_of(structs):
    lines = []
    for name, (wide, narrow) in structs.items():
        lines += ["", f"{name} {wide.size} {narrow.size}"]
        lines += [f"{name}.{member} {offset} {narrow.offsets[member]}"
                  for member, offset in wide.offsets.items()]
    return RECORD_HEAD + "".join(f"{line}\n" for line in lines)


def assertions_of(structs):
    includes = "".join(f"#include <{header}>\n" for header in headers_of(ROOT / "include"))
    return ASSERTIONS_HEAD.format(includes=includes) + "".join(
        f"SIZE({name}, {wide.size}, {narrow.size});\n" for name, (wide, narrow) in structs.items())


if __name__ == "__main__":
    current = layouts()
    RECORD.write_text(record_of(current))
    ASSERTIONS.write_text(assertions_of(current))
