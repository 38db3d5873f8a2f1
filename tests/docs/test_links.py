"""Every relative link in the Markdown pages leads to a file, and every anchor to a heading."""

import re
import tempfile
import unittest
from pathlib import Path

from tests.docs.page import FENCE

ROOT = Path(__file__).resolve().parents[2]


def prose_of(page):
    return FENCE.sub("", page.read_text(encoding="utf-8"))


def anchors_of(page):
    """As GitHub makes them: lower case, no punctuation, and hyphens for spaces."""
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-")
            for heading in re.findall(r"^#+ (.*)", prose_of(page), re.M)}


def broken_links(page):
    for link in re.findall(r"\]\(([^)]*)\)", re.sub(r"`[^`]*`", "", prose_of(page))):
        if re.match(r"\w+:", link):
            continue
        name, _, anchor = link.partition("#")
        target = page.parent / name if name else page
        if not target.exists() or (anchor and anchor not in anchors_of(target)):
            yield link


class Links(unittest.TestCase):
    def test_every_link_leads_somewhere(self):
        for pattern in "*.md", "docs/*.md", "events/**/*.md":
            pages = sorted(ROOT.glob(pattern))
            self.assertTrue(pages, pattern)
            for page in pages:
                with self.subTest(page=str(page.relative_to(ROOT))):
                    self.assertEqual(list(broken_links(page)), [])

    def test_the_readme_links_to_every_page(self):
        readme = prose_of(ROOT / "README.md")
        self.assertEqual([page.name for page in ROOT.glob("docs/*.md")
                          if f"(docs/{page.name}" not in readme], [])

    def test_a_broken_link_is_noticed(self):
        rows = [
            ("[a](page.md#is-it-310) [b](#is-it-310) [c](https://example.org/x)", []),
            ("`[a](gone.md)`", []),
            ("[a](gone.md)", ["gone.md"]),
            ("[`a`](page.md#gone)", ["page.md#gone"]),
            ("```sh\n# Comment\n```\n[a](#comment)", ["#comment"]),
        ]
        with tempfile.TemporaryDirectory() as folder:
            page = Path(folder, "page.md")
            for text, broken in rows:
                with self.subTest(text=text):
                    page.write_text(f"## Is it 3.10?\n\n{text}\n")
                    self.assertEqual(list(broken_links(page)), broken)
