"""Writes dialects as the C tables that src/base/dialect.h declares."""

from __future__ import annotations

from typing import Callable

from gen.dialect import Dialect, Term, Word
from gen.hashing import Index, build_index
from gen.pools import Rows, Strings, Value, c_struct, c_value
from gen.source import TableError
from gen.vocabulary import NAME_TRAITS

TRAIT_BITS = {name: 1 << bit for bit, name in enumerate(NAME_TRAITS)}


def index_struct(index: Index, pool: Rows) -> str:
    slots, seeds = (pool.add(*map(str, values)) for values in (index.slots, index.seeds))
    return c_value([slots, seeds, len(index.slots) - 1, index.seed_shift, index.salt])


class DialectEmitter:
    """One set of pools: the engine's, or the drop-in's."""

    def __init__(
        self, prefix: str, names: Strings, slots: Rows, describe: Callable[[str], int]
    ) -> None:
        self.names, self.slots, self.describe = names, slots, describe
        self.terms = Rows("struct term_row", f"{prefix}_terms", 32)
        self.words = Rows("struct word_row", f"{prefix}_words", 32)
        self.values = Rows("uint64_t", f"{prefix}_values", 16)
        # The pair of a word that has no `extra` and no `zero`.
        self.values.add("0", "0")

    def pools(self) -> list[Rows]:
        return [self.terms, self.words, self.values]

    def add_values(self, *values: int) -> int:
        return self.values.add(*map(hex, values))

    def word(self, word: Word) -> str:
        name, meaning = self.names.add(word.name), self.names.add(word.meaning)
        about = self.describe(word.description)
        values = self.add_values(word.extra, word.zero) if word.extra or word.zero else 0
        traits = sum(map(TRAIT_BITS.__getitem__, word.traits))
        rest = f"{meaning},{word.group},{word.select:#x},{about},{values},{traits}"
        return f"{{{{{name},{len(word.name)}}},{rest}}}"

    def term(self, term: Term, twin: int, modifiers: int) -> str:
        defaults, fills = term.defaults, [value for fill in term.fills for value in fill]
        row = [self.words.add(*map(self.word, term.masks)), len(term.masks), twin]
        row += [self.add_values(*defaults, *fills), self.add_values(modifiers)]
        row += [len(defaults), len(term.fills), term.needed_groups, term.linux_event]
        return "{" + self.word(term) + "," + c_value(row)[1:]

    def dialect(self, dialect: Dialect | None, terms: list[Term], rows: list[str]) -> str:
        """`rows` start with those of `terms`, which alone are found by name."""
        hashed = {(term.name, 0): n for n, term in enumerate(terms)}
        for owner, term in enumerate(terms, 1):
            masks = [] if term.meaning else term.masks
            hashed |= {(m.name, owner): n for n, m in enumerate(masks) if "vendor" not in m.traits}
        index = build_index({key: row for key, row in hashed.items() if "-" not in key[0]})
        if not index:
            raise TableError(f"{terms[0].name}: two names of its PMU have the same hash")
        members: dict[str, Value] = {
            "terms": self.terms.add(*rows),
            "term_count": len(terms),
            "index": index_struct(index, self.slots),
            "fits_msrs": bool(dialect and dialect.has_rule("fits_msrs")),
        }
        return c_struct(members)
