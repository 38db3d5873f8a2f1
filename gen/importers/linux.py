"""What Linux's drivers hold for each core PMU: its names for events, and its rules for groups."""

from __future__ import annotations

import json
import re
from pathlib import Path
from typing import Any

from gen.importers.rows import number, read_json
from gen.importers.writer import toml_key
from gen.source import format_set

Json = dict[str, Any]

NOTICE = """# What Linux's driver holds for each model; events/README.md explains the keys.
# python3 -m gen.importers writes all of this file.
"""
HEX_KEYS = {"config", "config1", "mask", "from", "to", "code", "msr", "valid"}
# Linux shows these names only on a processor with TSX.
TSX_NAME = re.compile("(tx|el)-.*|cycles-c?t")


def value_text(key: str, value: Any) -> str:
    if key in ("counters", "fixed"):
        return json.dumps(format_set(value))
    if isinstance(value, dict):
        return "{ " + ", ".join(f"{k} = {value_text(k, v)}" for k, v in value.items()) + " }"
    if isinstance(value, list):
        rows = [value_text("config", item) for item in value]
        if any(isinstance(item, dict) for item in value):
            return "[\n" + "".join(f"    {row},\n" for row in rows) + "]"
        return f"[{', '.join(rows)}]"
    return f"{number(value):#x}" if key in HEX_KEYS else json.dumps(value)


def names_of(row: Json, data: Json) -> Json:
    names: Json = {name: {"config": config} for name, config in row["generic"].items()}
    names |= row["cache"] | row.get("aliases", {})
    if "long_takes_pair" in row:
        names |= {name: {"config": config} for name, config in data["arm_aliases"].items()}
    for name, keys in names.items():
        marks = {
            "smt_off": row.get("aliases_smt_off", {}).get(name),
            "needs_tsx": bool(TSX_NAME.fullmatch(name)),
            # An Arm row serves many cores, each of which has only the codes that it implements.
            "if_listed": "long_takes_pair" in row and name not in row.get("unlisted", []),
        }
        names[name] = keys | {key: value for key, value in marks.items() if value}
    return names


def rules_of(row: Json) -> Json:
    rules = {key: row[key] for key in ("long_takes_pair", "extra_msrs") if row.get(key)}
    rules["constraints"] = row.get("constraints")
    rules |= {f"precise_{key}": value for key, value in row.get("precise", {}).items()}
    periods = row.get("min_period", {})
    rules |= {f"min_period_{key}": value for key, value in periods.items()}
    rules["in_group_order"] = "long_takes_pair" in row or None
    return {key: value for key, value in rules.items() if value is not None}


def model_text(row: Json, data: Json) -> str:
    lines = ["[[model]]", f"pmus = {json.dumps(row['pmus'])}"]
    lines += [f"{key} = {value_text(key, value)}" for key, value in rules_of(row).items()]
    lines += ["", "[model.names]"]
    names = names_of(row, data)
    lines += [f"{toml_key(name)} = {value_text(name, keys)}" for name, keys in names.items()]
    return "\n".join(lines) + "\n"


def added_text(pmu: str, codes: Json) -> str:
    lines = [f"[added.{toml_key(pmu)}.event]"]
    lines += [f"{toml_key(name)} = {{ code = {number(codes[name]):#x} }}" for name in sorted(codes)]
    return "\n".join(lines) + "\n"


def read(path: Path) -> dict[str, str]:
    """The text of each file of events/linux/."""
    data = read_json(path)
    files: dict[str, list[str]] = {}
    for row in data["rows"]:
        vendor = next((v for v in ("amd", "arm") if row["pmus"][0].startswith(v)), "intel")
        files.setdefault(f"{vendor}.toml", [NOTICE]).append(model_text(row, data))
    for pmu, codes in sorted(data["arm_extra_names"].items()):
        files.setdefault("arm.toml", [NOTICE]).append(added_text(pmu, codes))
    return {name: "\n".join(texts) for name, texts in files.items()}
