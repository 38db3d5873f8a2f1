"""Stores descriptions as the numbers of their words. src/base/description.c reads them."""

from __future__ import annotations

from collections import Counter
from itertools import accumulate, chain

from gen.glossary import MAX_LENGTH, Description
from gen.pools import c_bytes
from gen.source import TableError

# The commonest words have a number of one byte. A larger byte starts a number of two.
SHORT_NUMBERS = 208
# Sentences start at multiples of this, so that 16 bits can say where.
SENTENCE_STEP = 4

Sentence = tuple[str, ...]


def number_bytes(number: int) -> bytes:
    if number < SHORT_NUMBERS:
        return bytes([number])
    high, low = divmod(number - SHORT_NUMBERS, 256)
    if SHORT_NUMBERS + high > 255:
        raise TableError("pfmx_words has outgrown its numbers")
    return bytes([SHORT_NUMBERS + high, low])


def halves(description: Description) -> tuple[Sentence, Sentence]:
    """An event's masks share the first, and the masks of many events the second."""
    head, tail = description
    if len(head + tail) > MAX_LENGTH:
        raise TableError(f"a description is longer than {MAX_LENGTH} characters: {head}{tail}")
    words = tuple((head + tail).split(" ")) if head or tail else ()
    cut = head.count(" ") if tail else len(words)
    return words[:cut], words[cut:]


class Descriptions:
    def __init__(self) -> None:
        self.indexes: dict[Description, int] = {}

    def add(self, description: Description) -> int:
        return self.indexes.setdefault(description, len(self.indexes))

    def constants(self) -> dict[str, int]:
        sizes = {"SHORT_NUMBERS": SHORT_NUMBERS, "SENTENCE_STEP": SENTENCE_STEP}
        return sizes | {"MAX_DESCRIPTION": MAX_LENGTH}

    def c_source(self) -> str:
        pairs = [halves(description) for description in self.indexes]
        sentences = dict.fromkeys(chain(*pairs), 0)
        words = [word for word, _ in Counter(chain(*sentences)).most_common()]
        # Number 0 ends a sentence.
        numbers = {word: number_bytes(number) for number, word in enumerate(words, 1)}
        ends = [0, *accumulate(map(len, words))]
        stream = bytearray()
        for sentence in sentences:
            sentences[sentence] = len(stream) // SENTENCE_STEP
            stream += b"".join(map(numbers.__getitem__, sentence))
            stream += bytes(SENTENCE_STEP - len(stream) % SENTENCE_STEP)
        if max(len(pairs), ends[-1], len(stream) // SENTENCE_STEP) > 0xFFFF:
            raise TableError("pfmx_descriptions has outgrown its indexes")
        rows = ",\n".join(f"{{{sentences[head]},{sentences[tail]}}}" for head, tail in pairs)
        return (
            f"const char pfmx_words[] =\n{c_bytes(''.join(words).encode())};\n"
            f"const uint16_t pfmx_word_ends[] = {{{','.join(map(str, ends))}}};\n"
            f"const uint8_t pfmx_sentences[] =\n{c_bytes(bytes(stream))};\n"
            f"const struct description pfmx_descriptions[] = {{\n{rows}}};\n"
        )
