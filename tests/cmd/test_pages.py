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

    def test_every_command_and_option_is_documented(self):
        manual = (ROOT / "docs/commands.md").read_text()
        for command in all_commands():
            man_page = (ROOT / f"docs/man/{command.split()[0]}.1").read_text().replace("\\-", "-")
            for name, page in ("commands.md", manual), ("man page", man_page):
                with self.subTest(command=command, page=name):
                    self.assertEqual([words for words in [command, *options_of(command)]
                                      if not mentions(page, words)], [])

    def test_the_man_pages_format_without_warnings(self):
        for name in "pfmx", "showevtinfo", "check_events":
            with self.subTest(name=name):
                done = subprocess.run(["groff", "-man", "-ww", "-z", "-Tutf8",
                                       ROOT / f"docs/man/{name}.1"], capture_output=True, text=True)
                self.assertEqual((done.returncode, done.stderr), (0, ""))
