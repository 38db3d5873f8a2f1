"""The manual's test must notice a wrong example."""

import unittest

from tests.docs.page import HOST_MARKER, shows
from tests.docs.shell import script_faults
from tests.docs.test_manual import BUILD, faults_of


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

    def test_scripts_that_are_not_run(self):
        rows = [
            ('perf stat -a -e "$(pfmx encode --format perf cycles)" --null', []),
            ('perf stat -e "$(pfmx encode --fromat perf cycles)"', ["--fromat"]),
            ("A=b build/showevtinfo -L \\\n  --nmes | sort --unique", ["--nmes"]),
            ("./configure --prefix=/usr --static CFLAGS='-O2 -g'", ["--static"]),
            ("make -j2 V=1 check && sudo make instal # make sure", ["instal"]),
            ("cc $(pkg-config --libs pfmx --static) && cd pfmx-1 --x", []),
        ]
        for script, unknown in rows:
            with self.subTest(script=script):
                self.assertEqual([fault.split()[-1] for fault in script_faults(script, BUILD)],
                                 unknown)

    def test_pages(self):
        host, not_run = HOST_MARKER + "\n", "<!-- not run: it needs root -->\n"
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
            (fence("sh", "x=a\necho $x") + fence("text", "a"), None),
            (fence("sh", "echo a") + fence("text", "b"), "It printed:\na"),
            (fence("sh", "false | cat\ntrue"), "exited with 1"),
            (not_run + fence("sh", "./missing"), None),
            (not_run + fence("sh", "if true"), "syntax error"),
            (not_run + fence("sh", "sudo pfmx encod cycles"), "pfmx does not take encod"),
        ]
        for page, fault in rows:
            with self.subTest(page=page):
                faults = faults_of(page)
                self.assertEqual(len(faults), 1 if fault else 0, faults)
                self.assertIn(fault or "", "".join(faults))
