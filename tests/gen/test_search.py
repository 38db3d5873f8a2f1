"""The generator's checks on the search's vocabulary."""

import unittest
from pathlib import Path

from gen.search import SearchWords
from gen.source import Section, TableError


def load(text):
    return SearchWords(Section.parse(text, Path("search.toml")))


class VocabularyTest(unittest.TestCase):
    def test_a_term_has_room_for_the_synonyms_of_all_its_groups(self):
        words = load('groups = [{ same = "a b", related = "c" }, { same = "d a e_f" }]')
        self.assertEqual(words.constants()["MAX_SYNONYMS"], 4)
        self.assertEqual(words.constants()["SYNONYM_COUNT"], 6)

    def test_a_fault_is_located(self):
        rows = [
            ('groups = [{ same = "a" }]', "groups[0].same: takes a word"),
            ('groups = [{ related = "a b" }]', "groups[0].same: takes a word"),
            ('groups = [{ same = "a B" }]', "groups[0].same: 'a B' does not match"),
            ('groups = [{ same = "a b", related = "a" }]', "'a' is listed twice"),
            ('groups = [{ same = "a b", like = "c" }]', "groups[0].like: unknown key"),
            ('filler = "a_b"', "filler: 'a_b' does not match"),
            ('filler = "a"\nniche = "a"', "niche: 'a' is listed twice"),
        ]
        for text, message in rows:
            with self.subTest(text), self.assertRaises(TableError) as caught:
                load(text)
            self.assertIn(message, str(caught.exception))
