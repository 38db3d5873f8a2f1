"""A perfect hash index of names. src/core/lookup.h computes the same hash."""

from __future__ import annotations

from functools import lru_cache

MASK = (1 << 64) - 1
CASE_BITS = 0x2020202020202020
MULTIPLIER = 0x9E3779B97F4A7C15
EMPTY = 0xFFFF
SEEDS = 256


def index_key(name: str) -> bytes:
    """The spelling under which the index knows a name."""
    return name.lower().replace(".", "_").replace("=", "_").encode()


@lru_cache(maxsize=None)
def hash_name(name: str) -> int:
    text = index_key(name)
    value = 0
    # The last word is a partial one, or empty.
    for start in range(0, len(text) + 1, 8):
        word = int.from_bytes(text[start : start + 8], "little") | CASE_BITS
        value = ((value << 23 | value >> 41) & MASK ^ word) * MULTIPLIER & MASK
    return value


def hash_row(name: str, owner: int) -> int:
    """`owner` is 0 for an event, and 1 + its event's index for a mask."""
    return hash_name(name) ^ owner << 32


def try_index(rows: dict[int, int], size: int) -> tuple[list[int], list[int]] | None:
    seeds = [0] * (len(rows) // 2 + 1)
    buckets: list[list[int]] = [[] for _ in seeds]
    for value in rows:
        buckets[(value >> 32) * len(seeds) >> 32].append(value)
    slots = [EMPTY] * size
    # The fullest buckets choose first, while most slots are free.
    for bucket in sorted(range(len(buckets)), key=lambda index: -len(buckets[index])):
        values = buckets[bucket]
        for seed in range(SEEDS):
            spreads = ((value >> 8 ^ seed) * MULTIPLIER & MASK for value in values)
            places = [(spread >> 32) * size >> 32 for spread in spreads]
            if len(set(places)) == len(places) and all(slots[place] == EMPTY for place in places):
                break
        else:
            return None
        seeds[bucket] = seed
        for value, place in zip(values, places):
            slots[place] = rows[value]
    return seeds, slots


def build_index(rows: dict[int, int]) -> tuple[list[int], list[int]]:
    """Return the seeds and slots that lead from each hash to its row."""
    size = len(rows) * 9 // 8 + 1
    while (index := try_index(rows, size)) is None:
        size += size // 16 + 1
    return index
