"""A perfect hash index of names. src/base/lookup.c computes the same hash."""

from __future__ import annotations

from dataclasses import dataclass
from functools import lru_cache
from typing import Sequence

MASK = (1 << 64) - 1
CASE_BITS = 0x2020202020202020
MULTIPLIER = 0x9E3779B97F4A7C15
EMPTY, NO_ROW = 0xFFFF, 0xFFFE
SALTS, SALTS_PER_SIZE = 256, 32


@lru_cache(maxsize=None)
def index_key(name: str) -> bytes:
    """The spelling under which the index knows a name."""
    return name.lower().replace(".", "_").replace("=", "_").encode()


@lru_cache(maxsize=None)
def hash_name(name: str, salt: int) -> int:
    text = index_key(name)
    value = salt
    # The last word is a partial one, or empty.
    for start in range(0, len(text) + 1, 8):
        word = int.from_bytes(text[start : start + 8], "little") | CASE_BITS
        value = ((value << 23 | value >> 41) & MASK ^ word) * MULTIPLIER & MASK
    return value


@dataclass
class Index:
    """A hash's top bits pick a seed. Its middle bits, XORed with that, pick the slot."""

    salt: int
    seed_shift: int
    seeds: list[int]
    slots: list[int]


def free_seed(slots: list[int], places: dict[int, int]) -> int | None:
    """The first that moves all these places to empty slots."""
    for seed in range(len(slots)):
        for place in places:
            if slots[place ^ seed] != EMPTY:
                break
        else:
            return seed
    return None


def try_index(rows: dict[tuple[str, int], int], salt: int) -> Index | None:
    # Powers of two spare each look-up two multiplications, which it would have to wait for.
    size = 1 << (len(rows) * 17 // 16).bit_length()
    # Names that differ only late in a word differ only in the top bits, and so need more seeds.
    seed_bits = max(len(rows) // 3, 1).bit_length() + salt // SALTS_PER_SIZE
    index = Index(salt, 64 - seed_bits, [0] * (1 << seed_bits), [EMPTY] * size)
    buckets: list[dict[int, int]] = [{} for _ in index.seeds]
    for (name, owner), row in rows.items():
        value = hash_name(name, salt) ^ owner * MULTIPLIER & MASK
        if buckets[value >> index.seed_shift].setdefault(value >> 32 & size - 1, row) != row:
            return None
    # The fullest buckets choose first, while most slots are free.
    for number, bucket in sorted(enumerate(buckets), key=lambda pair: -len(pair[1])):
        if (seed := free_seed(index.slots, bucket)) is None:
            return None
        index.seeds[number] = seed
        for place, row in bucket.items():
            index.slots[place ^ seed] = row
    return index


def build_index(
    rows: dict[tuple[str, int], int], hidden: Sequence[tuple[str, int]] = ()
) -> Index | None:
    """Rows go by name and owner: 0 for an event, and 1 + its event's index for a mask.

    Owners number their rows alike, so a hidden name could find its own number in another's slot.
    It therefore gets a slot that leads nowhere.
    """
    if hidden:
        shown = {(index_key(name), owner) for name, owner in rows}
        rows = rows | {key: NO_ROW for key in hidden if (index_key(key[0]), key[1]) not in shown}
    return next(filter(None, (try_index(rows, salt) for salt in range(SALTS))), None)
