"""Writes docs/pmus.md from the output of "pfmx pmus"."""

import json

from tests.cmd.commands import ROOT, run

PATH = ROOT / "docs/pmus.md"
FAMILIES = {"intel": "Intel", "netburst": "Intel NetBurst", "amd": "AMD", "arm": "Arm",
            "itanium": "Itanium"}
INTRODUCTION = """<!-- Written by "make pmus-page". -->
# PMUs

pfmx has tables for {count} PMUs, and each encodes on any host. `--pmu` and `pfmx_pmu_find` take a
name or an alias, in any case. `pfmx pmus NAME` also shows a PMU's modifiers, units and portable
names, and where its facts come from.

An event with many masks counts once under Events. The counters are those with SMT on.
"""
HEADING = """
## {}

| Name | Processors | Aliases | Events | General counters | Fixed counters |
| --- | --- | --- | ---: | ---: | ---: |
"""


def row(pmu):
    cells = [f"`{pmu['name']}`", pmu["title"], ", ".join(f"`{name}`" for name in pmu["aliases"]),
             pmu["events"], len(pmu["counters"]), len(pmu["fixed"])]
    return f"| {' | '.join(map(str, cells))} |\n"


def page():
    pmus = json.loads(run("pfmx pmus --json").stdout)["pmus"]
    rows = {family: "" for family in FAMILIES}
    for pmu in pmus:
        rows[pmu["family"]] += row(pmu)
    return INTRODUCTION.format(count=len(pmus)) + "".join(
        HEADING.format(title) + rows[family] for family, title in FAMILIES.items())


if __name__ == "__main__":
    PATH.write_text(page())
