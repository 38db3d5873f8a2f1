"""Writes imported events as TOML: common keys hoisted, and only what differs from the base."""

from __future__ import annotations

import json
import re
from collections import Counter
from dataclasses import dataclass, field
from typing import Any, Callable

from gen.importers.rows import Imported, Keys
from gen.listing import Listed
from gen.source import format_set

HEX_KEYS = {"code", "umask", "extra"}
# Select fields are ORed with the event's, so only these can be hoisted from its masks.
HOISTED = ("code", "counters", "route", "pebs", "pebs_counters", "pdist", "taken_alone")
HOISTED_WITH_PRODUCTS = (*HOISTED, "umask", "deprecated", "wants_pebs")
MIN_PRODUCTS = 40


@dataclass
class Table:
    """An event as it is written."""

    own: dict[str, Any]
    masks: dict[str, Keys]
    requests: dict[str, int] = field(default_factory=dict)
    responses: dict[str, int] = field(default_factory=dict)

    def products(self) -> dict[str, Keys]:
        return {
            f"{request}.{response}": {"extra": low | high}
            for request, low in self.requests.items()
            for response, high in self.responses.items()
        }


def unset(key: str, like: int | str) -> int | str | None:
    """What a missing key means; None if no value says the same."""
    return None if key in ("pebs_counters", "route", "code") else type(like)()


def differences(keys: Keys, inherited: Keys) -> Keys:
    changed = {k: v for k, v in keys.items() if v != inherited.get(k, unset(k, v))}
    return changed | {k: type(v)() for k, v in inherited.items() if k not in keys and v}


def commonest(values: list[Any]) -> Any:
    return Counter(values).most_common(1)[0][0]


def hoist(masks: dict[str, Keys], names: tuple[str, ...], defaults: Keys) -> Keys:
    own: Keys = {}
    for key in names:
        values = [keys.get(key) for keys in masks.values()]
        value = commonest(values)
        # A mask can neither take these back nor subtract bits.
        if key in ("route", "pebs_counters", "pdist") and None in values:
            continue
        if value is not None and not (key == "umask" and any(v & value != value for v in values)):
            own[key] = value
    return differences(defaults | own, defaults)


def factor(masks: dict[str, Keys], request_bits: int) -> tuple[dict[str, int], dict[str, int]]:
    """Requests and responses, if the vendor lists nearly every pair of them."""
    requests: dict[str, list[int]] = {}
    responses: dict[str, list[int]] = {}
    pairs = [(name, keys) for name, keys in masks.items() if "." in name and "=" not in name]
    for name, keys in pairs:
        request, _, response = name.partition(".")
        requests.setdefault(request, []).append(int(keys.get("extra", 0)) & request_bits)
        responses.setdefault(response, []).append(int(keys.get("extra", 0)) & ~request_bits)
    if len(pairs) < max(MIN_PRODUCTS, 0.8 * len(requests) * len(responses)):
        return {}, {}
    return (
        {name: commonest(values) for name, values in sorted(requests.items())},
        {name: commonest(values) for name, values in sorted(responses.items())},
    )


def tabulate(entries: dict[str, Keys], defaults: Keys, request_bits: int) -> Table:
    masks = {name: keys for name, keys in sorted(entries.items()) if name}
    if not masks:
        return Table(differences(entries[""], defaults), {})
    is_offcore = all(keys.get("route") for keys in entries.values()) and len(masks) > MIN_PRODUCTS
    own = hoist(entries, HOISTED_WITH_PRODUCTS if is_offcore else HOISTED, defaults)
    table = Table(own, {name: differences(keys, defaults | own) for name, keys in masks.items()})
    if "" in entries:
        table.own = own | {"bare": differences(entries[""], defaults | own)}
    if is_offcore:
        table.requests, table.responses = factor(masks, request_bits)
    return table


def toml_key(name: str) -> str:
    return name if re.fullmatch(r"[\w-]+", name) else json.dumps(name)


def toml_inline(key: str, value: Any, scalar: Callable[[str, Any], str]) -> str:
    """A value on one line. `scalar` spells each part that is no table or list, given its key."""
    if isinstance(value, dict):
        pairs = ", ".join(f"{toml_key(k)} = {toml_inline(k, v, scalar)}" for k, v in value.items())
        return f"{{ {pairs} }}" if pairs else "{}"
    if isinstance(value, list):
        return "[" + ", ".join(toml_inline(key, item, scalar) for item in value) + "]"
    return scalar(key, value)


def toml_value(key: str, value: Any) -> str:
    return toml_inline(key, value, lambda k, v: f"{v:#04x}" if k in HEX_KEYS else json.dumps(v))


def event_lines(table: Table, base: Listed | None) -> tuple[list[str], list[str]]:
    """The lines that turn the base's event into this one, and the masks to take out."""
    inherited = {name: mask.values for name, mask in base.masks.items()} if base else {}
    lines = []
    if not base or base.own.values != table.own:
        lines += [f"{key} = {toml_value(key, value)}" for key, value in table.own.items()]
    if sum(inherited.get(name) != keys for name, keys in table.masks.items()) > MIN_PRODUCTS:
        inherited |= table.products()
        for kind, parts in ("request", table.requests), ("response", table.responses):
            lines += [f"{kind}.{toml_key(name)} = {value:#x}" for name, value in parts.items()]
    lines += [
        f"mask.{toml_key(name)} = {toml_value(name, keys)}"
        for name, keys in table.masks.items()
        if inherited.get(name) != keys
    ]
    return lines, sorted(inherited.keys() - table.masks.keys())


def write(imported: Imported, defaults: Keys, base: dict[str, Listed], request_bits: int) -> str:
    without = sorted(base.keys() - imported.events.keys())
    single, blocks = [], []
    for name, entries in sorted(imported.events.items()):
        table = tabulate(entries, defaults, request_bits)
        lines, dropped = event_lines(table, base.get(name))
        without += [f"{name}.{mask}" for mask in dropped]
        if lines and not table.masks:
            single.append(f"{name} = {toml_value(name, table.own)}")
        elif lines:
            blocks.append("\n".join([f"[event.{name}]", *lines]))

    head = ["[imported]"]
    if imported.version:
        head.append(f"version = {json.dumps(imported.version)}")
    if without:
        head += ["without = [", *(f"    {json.dumps(name)}," for name in sorted(without)), "]"]
    portable = [f"{name} = {json.dumps(text)}" for name, text in imported.portable.items()]
    if imported.unnamed:
        codes = format_set(imported.unnamed, "#x")
        head += ["", "[[by_code]]", f'codes = "{codes}"', "unnamed = true"]
    sections = [head, portable and ["[portable]", *portable], single and ["[event]", *single]]
    return "\n\n".join([*("\n".join(lines) for lines in sections if lines), *blocks]) + "\n"
