"""Writes docs/pmus.md from the output of "pfmx pmus"."""

import json
import re

from tests.cmd.commands import ROOT, run

PATH = ROOT / "docs/pmus.md"
FAMILIES = {"intel": "Intel", "netburst": "Intel NetBurst", "amd": "AMD", "arm": "Arm",
            "apple": "Apple", "power": "IBM POWER", "s390": "IBM Z", "riscv": "RISC-V",
            "itanium": "Itanium"}
INTRODUCTION = """<!-- Written by "make pmus-page". -->
# PMUs

A PMU is a processor's performance monitoring unit. pfmx has tables for {count} PMUs of cores, and
encodes for each on any machine. That number includes the generic ones, such as `arm_pmuv3`, which
stand in for unlisted models. `--pmu` and `pfmx_pmu_find` take a name or an alias, in any case.
`pfmx pmus NAME` also shows a PMU's modifiers and units, and where its facts come from.

An event with many masks (variants) counts once under Events. A general counter can be programmed,
and a fixed one always counts the same event. The numbers are those of one thread with SMT on, so
they leave out the socket's counters on [Nehalem and Westmere](intel.md#nehalem-and-westmere). On
IBM Z each event is a counter of its own, so there are none to assign.
"""
HEADING = """
## {}

| Name | Processors | Aliases | Events | General counters | Fixed counters |
| --- | --- | --- | ---: | ---: | ---: |
"""
PROCESSORS = """
## Whole processors

`--pmu` and `pfmx_detect_named` also take these names. Each means all the core types of a processor,
as its CPU id does.

| Names | CPU id | PMUs |
| --- | --- | --- |
"""
UNITS = """
## Units outside the cores

A [unit](uncore.md)'s name is a prefix from this table and one of its endings, as in `spr_unc_imc`.
The number after an ending is the most boxes (instances of the unit) that a socket has. It is left
out if it is 1, and is `?` if it is not known. `pfmx pmus UNIT` shows a unit's modifiers.

| Prefix | Core PMUs | Endings |
| --- | --- | --- |
"""
ENDINGS = """
| Ending | What it is |
| --- | --- |
"""


def unit_tables(pmus):
    rows, titles = {}, {}
    for pmu in pmus:
        units = json.loads(run(f"pfmx pmus --json {pmu['name']}").stdout)["uncore"]
        if not units:
            continue
        prefix = re.match(r".*?_(?=unc_|rapl|ibs_)", units[0]["name"])[0]
        endings = []
        for unit in units:
            ending = unit["name"].removeprefix(prefix)
            titles[ending] = unit["title"]
            endings.append(f"`{ending}`" + (f" {unit['boxes'] or '?'}" * (unit["boxes"] != 1)))
        cores = ", ".join(f"`{name}`" for name in units[0]["cores"])
        rows[prefix] = f"| `{prefix}` | {cores} | {', '.join(endings)} |\n"
    return "".join([UNITS, *(rows[prefix] for prefix in sorted(rows)), ENDINGS,
                    *(f"| `{ending}` | {titles[ending]} |\n" for ending in sorted(titles))])


def processor_row(cpu_id, processors):
    names = [name for name in processors if processors[name] == cpu_id]
    pmus = [pmu["name"] for pmu in json.loads(run(f"pfmx pmus --json {cpu_id}").stdout)["pmus"]]
    cells = [", ".join(f"`{word}`" for word in words) for words in (names, [cpu_id], pmus)]
    return f"| {' | '.join(cells)} |\n"


def row(pmu):
    cells = [f"`{pmu['name']}`", pmu["title"], ", ".join(f"`{name}`" for name in pmu["aliases"]),
             pmu["events"], len(pmu["counters"]) - len(pmu["socket_counters"]), len(pmu["fixed"])]
    return f"| {' | '.join(map(str, cells))} |\n"


def page():
    answer = json.loads(run("pfmx pmus --json").stdout)
    pmus, processors = answer["pmus"], answer["processors"]
    rows = {family: "" for family in FAMILIES}
    for pmu in pmus:
        rows[pmu["family"]] += row(pmu)
    return "".join([
        INTRODUCTION.format(count=len(pmus)),
        *(HEADING.format(title) + rows[family] for family, title in FAMILIES.items()),
        PROCESSORS,
        *(processor_row(cpu_id, processors) for cpu_id in dict.fromkeys(processors.values())),
        unit_tables(pmus),
    ])


if __name__ == "__main__":
    PATH.write_text(page())
