"""The manual's test must notice a wrong example."""

import unittest

from tests.docs.page import HOST_MARKER, shows
from tests.docs.test_manual import faults_of


def fence(language, text):
    return f"```{language}\n{text}\n```\n"


def program(body):
    return fence("c", f"/* hello.c */\n#include <stdio.h>\nint main(void) {{ {body} }}")


class Runner(unittest.TestCase):
    def test_elision(self):
        rows = [
            ("a\nb\n", "a  \nb\n\n", True),
            ("a\n", "a\nb\n", False),
            ("", "a\n", False),
            ("a\n  ...\nd\n", "a\nb\nc\nd\n", True),
            ("a\n...\nd\n", "a\nb\nc\n", False),
            ("a ... d\n", "a b c d\n", True),
            ("a ... d\n", "a b\nc d\n", False),
            ("a.c\n", "abc\n", False),
        ]
        for shown, output, matches in rows:
            with self.subTest(shown=shown, output=output):
                self.assertEqual(shows(shown, output), matches)

    def test_pages(self):
        host = HOST_MARKER + "\n"
        rows = [
            (fence("console", "$ x=1; false\n$ echo $? \\\n  $x\n1 1"), None),
            (fence("console", "$ cat <<END\n> a\n> END\na"), None),
            (fence("console", "$ echo a\nb"), "It printed:\na"),
            (host + fence("console", "$ echo a; false\nb"), None),
            (host + fence("console", "$ ./missing\nb"), "exited with 127"),
            (program('puts("a");') + fence("console", "$ ./hello\na"), None),
            (program('puts("a");') + fence("text", "b"), "It printed:\na"),
            (program("return 1;"), "exited with 1"),
            (program("int unused;"), "does not compile"),
        ]
        for page, fault in rows:
            with self.subTest(page=page):
                faults = faults_of(page)
                self.assertEqual(len(faults), 1 if fault else 0, faults)
                self.assertIn(fault or "", "".join(faults))
