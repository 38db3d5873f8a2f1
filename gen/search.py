"""The search's vocabulary: the vendors' words for one thing, and words of unusual weight."""

from __future__ import annotations

from collections import Counter

from gen.pools import Rows, Strings, Value, c_struct
from gen.source import Section

WORD = r"[a-z0-9]{1,32}"
RUN = rf"{WORD}(_{WORD}){{0,6}}"


def word_list(table: Section, key: str, pattern: str) -> list[str]:
    text = table.text(key, rf"({pattern}( {pattern})*)?", "")
    return text.split()


def refuse_repeats(table: Section, key: str, words: list[str]) -> None:
    for word, count in Counter(words).items():
        if count > 1:
            raise table.fault(key, f"{word!r} is listed twice")


class SearchWords:
    """The strings have a pool of their own, which a program that never searches leaves out."""

    def __init__(self, file: Section) -> None:
        file.allow(["groups", "filler", "niche"])
        self.words = Strings("pfmx_search_words", 16)
        self.synonyms = Rows("struct synonym_row", "pfmx_synonyms", 16)
        self.weighed = Rows("struct weighed_word_row", "pfmx_weighed_words", 16)
        self.found_by: Counter[str] = Counter()
        for number, group in enumerate(file.rows("groups")):
            self.add_group(number, group)
        filler, niche = word_list(file, "filler", WORD), word_list(file, "niche", WORD)
        refuse_repeats(file, "niche", filler + niche)
        for word in filler + niche:
            self.weighed.add(c_struct(self.spelling(word) | {"niche": word in niche}))

    def spelling(self, word: str) -> dict[str, Value]:
        return {"word": self.words.add(word), "length": len(word)}

    def add_group(self, number: int, group: Section) -> None:
        group.allow(["same", "related"])
        same, related = word_list(group, "same", RUN), word_list(group, "related", RUN)
        if not same or len(same + related) < 2:
            raise group.fault("same", "takes a word, and the group at least two")
        refuse_repeats(group, "same", same + related)
        self.found_by.update({word: len(same + related) - 1 for word in same})
        for word in same + related:
            row = self.spelling(word) | {"group": number, "related": word in related}
            self.synonyms.add(c_struct(row))

    def constants(self) -> dict[str, int]:
        """An array of C has at least one row."""
        return {
            "SYNONYM_COUNT": max(len(self.synonyms.rows), 1),
            "WEIGHED_WORD_COUNT": max(len(self.weighed.rows), 1),
            "MAX_SYNONYMS": max(self.found_by.values(), default=1),
        }

    def c_source(self) -> str:
        return "\n".join([self.words.c_source(), self.synonyms.c_source(), self.weighed.c_source()])
