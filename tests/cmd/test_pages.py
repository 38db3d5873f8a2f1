"""The commands' manual pages keep up with the commands."""

import re
import subprocess

from tests.cmd import pmus_page
from tests.cmd.commands import ROOT, CommandTest, all_commands, options_of


def mentions(page, words):
    return re.search(re.escape(words) + r"(?![\w-])", page)


class Pages(CommandTest):
    def test_the_list_of_pmus_is_current(self):
        self.assertEqual(pmus_page.PATH.read_text(), pmus_page.page(), 'run "make pmus-page"')

    def test_the_manual_has_every_command(self):
        manual = (ROOT / "docs/commands.md").read_text()
        self.assertEqual([name for name in all_commands() if not mentions(manual, name)], [])

    def test_the_man_pages_have_every_command_and_option(self):
        for command in all_commands():
            page = (ROOT / f"docs/man/{command.split()[0]}.1").read_text().replace("\\-", "-")
            with self.subTest(command=command):
                self.assertEqual([words for words in [command, *options_of(command)]
                                  if not mentions(page, words)], [])

    def test_the_man_pages_format_without_warnings(self):
        pages = sorted(ROOT.glob("docs/man/*.[1-8]"))
        self.assertTrue(pages)
        for page in pages:
            with self.subTest(page=page.name):
                done = subprocess.run(["groff", "-man", "-ww", "-z", "-Tutf8", page],
                                      capture_output=True, text=True)
                self.assertEqual((done.returncode, done.stderr), (0, ""))
