"""The limits on showevtinfo's patterns."""

import os
import subprocess

from tests.cmd.commands import ENVIRONMENT, REFUSED, WRONG_USAGE, CommandTest, argv_of

LIST = ["showevtinfo", "--pmu", "core", "-L"]
LETTERS = "abcdefghijklmnopqrstuvwxyz_0123456789"


def any_of(branches):
    return r"\(" + r"\|".join(branches) + r"\)"


class Patterns(CommandTest):
    def test_real_patterns_are_within_the_limits(self):
        unknown = [f"NO_SUCH_EVENT_{n}" for n in range(200)]
        rows = [
            ("^" + any_of([*unknown, "MUL"]) + "$", "MUL"),
            (r"\b" + any_of([*unknown[:100], "MUL"]) + r"\b", "MUL"),
            (r"\|".join(f"^{name}$" for name in [*unknown[:60], "DIV"]), "DIV"),
            (r"^x[0-9]\{2\}\(_[[:alpha:]]\+\)\{1,4\}$", "X87_OPS_RETIRED"),
            (r"^x87.\{0,100\}d$", "X87_OPS_RETIRED"),
            (r"\(^\|_\)fp\(_\|$\)a\(s\)\3", "FP_ASSIST"),
            (r"^[]\(*m]ul\?$", "MUL"),
            (r"^*\|^[[.m.]\1]ul$", "MUL"),
            (r"\(" * 16 + "^mul$" + r"\)" * 16, "MUL"),
        ]
        for pattern, name in rows:
            with self.subTest(pattern=pattern[:60]):
                self.assertEqual(self.output([*LIST, pattern]), name + "\n")

    def test_each_limit_names_its_cause(self):
        rows = [
            (r"\(\)\(\1\1\)*", "more than one back-reference"),
            (r"\(\)\1*", "only single characters may be repeated"),
            (r"\(a\|.\)*\1", "only single characters may be repeated"),
            (r"\(.*\).*.*.*\1", "more than 3 optional items beside a back-reference"),
            (r"\(" * 17 + "a" + r"\)" * 17, "nested more than 16 deep"),
            (r"\(" * 2000, "nested more than 16 deep"),
            (r"\(" * 30000, "longer than 4096 bytes"),
            (r"\(\(a\{200\}\)\{200\}\)\{200\}", "more than 4096 items"),
            (r"\(\(a\{200\}\)\{200\}\)\{0\}", "more than 4096 items"),
            (r"a\{4294967297\}", "count is above 4096"),
            (r"a\{1\0\0\0\0\}", "a count must be"),
            (r"a\{2,1\}", "a count must be"),
            ("a" + r"\+" * 30, "more than 128 optional items"),
            (r"a\{0,129\}", "more than 128 optional items"),
            (r"\(\)" * 1000, "more than 128 optional items"),
            (r"\(a*\)*", "can already be empty"),
            (r"\(\b\)\{30\}", "can already be empty"),
            (r"\(a\?\|b\?\)" * 30, "alternatives can be empty"),
            (any_of("a" * 258), r"more than 256 \| signs"),
            (r".\{129\}", "more than 128 wildcards"),
            (any_of(["a$"] * 129), "more than 128 anchors"),
            (any_of([r"a\b"] * 17), "more than 16 word boundaries"),
            (r"\b" * 30, "more than 4 anchors in one alternative"),
            (".*" + any_of(c + "..." for c in LETTERS), r"wildcards times its \| signs"),
            (r"\b\b\b\ba\{0,17\}", "word boundaries times its optional items"),
            (r"a\)", "closes no group"),
            ("[[:a", "pattern"),
            ("a\\", "pattern"),
        ]
        for pattern, words in rows:
            with self.subTest(pattern=pattern[:60]):
                self.assert_fails([*LIST, pattern], WRONG_USAGE, words)

    def test_the_costliest_known_patterns_stay_small(self):
        """The bounds leave room for sanitizers. Montecito has the most text to match."""
        optional = "".join(c + r"\?" for c in LETTERS[:15])
        for pattern in [r".*[a-m].\{13\}\B\B\B\B" + optional + any_of(LETTERS[:34]) + "#",
                        r".*\(..*\).*\1#"]:
            with self.subTest(pattern=pattern[:60]):
                with subprocess.Popen(argv_of(["showevtinfo", "--pmu", "montecito", pattern]),
                                      stderr=subprocess.DEVNULL, env=ENVIRONMENT) as child:
                    _, status, usage = os.wait4(child.pid, 0)
                self.assertEqual(os.waitstatus_to_exitcode(status), REFUSED)
                self.assertLess(usage.ru_utime, 20)
                self.assertLess(usage.ru_maxrss, 1 << 20)
