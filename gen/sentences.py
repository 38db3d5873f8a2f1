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
# The first numbers end a sentence: 0 with no mark, and the others with one of these.
STOPS = ".:,"
FIRST_WORD = 1 + len(STOPS)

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


def without_stop(sentence: Sentence) -> tuple[Sentence, int]:
    """So that a word is the same at a sentence's end. Returns the number that ends it too."""
    if sentence and sentence[-1].endswith(tuple(STOPS)):
        return (*sentence[:-1], sentence[-1][:-1]), 1 + STOPS.index(sentence[-1][-1])
    return sentence, 0


class Descriptions:
    def __init__(self) -> None:
        self.indexes: dict[Description, int] = {}

    def add(self, description: Description) -> int:
        return self.indexes.setdefault(description, len(self.indexes))

    def constants(self) -> dict[str, int | str]:
        return {
            "MAX_DESCRIPTION": MAX_LENGTH,
            "SENTENCE_STEP": SENTENCE_STEP,
            "SENTENCE_STOPS": f'"{STOPS}"',
            "FIRST_WORD": FIRST_WORD,
            "SHORT_NUMBERS": SHORT_NUMBERS,
        }

    def c_source(self) -> str:
        pairs = [halves(description) for description in self.indexes]
        starts = dict.fromkeys(chain(*pairs), 0)
        sentences = [without_stop(sentence) for sentence in starts]
        counts = Counter(chain.from_iterable(own for own, _ in sentences))
        words = [word for word, _ in counts.most_common()]
        numbers = {word: number_bytes(number) for number, word in enumerate(words, FIRST_WORD)}
        offsets = [0, *accumulate(map(len, words))]
        stream = bytearray()
        for sentence, (own, stop) in zip(starts, sentences):
            starts[sentence] = len(stream) // SENTENCE_STEP
            stream += b"".join(map(numbers.__getitem__, own)) + bytes([stop])
            stream += bytes(-len(stream) % SENTENCE_STEP)
        if max(len(pairs), offsets[-1], len(stream) // SENTENCE_STEP) > 0xFFFF:
            raise TableError("pfmx_descriptions has outgrown its indexes")
        rows = ",\n".join(f"{{{starts[head]},{starts[tail]}}}" for head, tail in pairs)
        return (
            f"const char pfmx_words[] =\n{c_bytes(''.join(words).encode())};\n"
            f"const uint16_t pfmx_word_offsets[] = {{{','.join(map(str, offsets))}}};\n"
            f"const uint8_t pfmx_sentences[] =\n{c_bytes(bytes(stream))};\n"
            f"const struct description pfmx_descriptions[] = {{\n{rows}}};\n"
        )
