"""showevtinfo's patterns, and their limits."""

import os
import random
import re
import subprocess

from tests.cmd.commands import ENVIRONMENT, WRONG_USAGE, CommandTest, argv_of, run

LIST = ["showevtinfo", "--pmu", "core", "-L"]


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
            (r"\|".join(rf"\<{name}\>" for name in [*unknown, "DIV"]), "DIV"),
            (r"\(.*\)\?FP_ASSIST", "FP_ASSIST"),
            (r"\|".join(f".*{name}.*" for name in [*unknown, "FP_ASS"]), "FP_ASSIST"),
            (r"^\(m*\)*\(\|x*\)u\(l\)\2\2$", "MUL"),
            (r"\(" * 16 + "^mul$" + r"\)" * 16, "MUL"),
        ]
        for pattern, name in rows:
            with self.subTest(pattern=pattern[:60]):
                self.assertEqual(self.output([*LIST, pattern]), name + "\n")

    def test_random_patterns_match_as_pythons_do(self):
        generator = random.Random(14)
        atoms = [(c, c) for c in [*"RESTL_2.", "[a-m]", "[^e_]", r"\w"]]
        anchors = [(r"\b", r"\b"), (r"\B", r"\B"), (r"\<", r"\b(?=\w)"), (r"\>", r"\b(?<=\w)"),
                   (r"\`", "^"), (r"\'", "$")]
        repeats = [("", "")] * 5 + [("*", "*"), (r"\+", "+"), (r"\?", "?"), (r"\{1,2\}", "{1,2}"),
                                    (r"\{2\}", "{2}")]

        def item(depth):
            if generator.random() < 0.1:
                return generator.choice(anchors)
            ours, theirs = generator.choice(atoms)
            if depth < 1 and generator.random() < 0.3:
                branches = [branch(depth + 1) for _ in range(generator.randint(1, 3))]
                ours = any_of(pair[0] for pair in branches)
                theirs = "(" + "|".join(pair[1] for pair in branches) + ")"
            signs = generator.choice(repeats[:5] + repeats[7:] if "(" in ours else repeats)
            return ours + signs[0], theirs + signs[1]

        def branch(depth):
            items = [item(depth) for _ in range(generator.randint(1, 4))]
            return "".join(pair[0] for pair in items), "".join(pair[1] for pair in items)

        names = self.output(LIST).split()
        for _ in range(300):
            ours, theirs = branch(0)
            if "(" in ours and generator.random() < 0.3:
                ours, theirs = ours + r"\1", theirs + r"\1"
            want = [name for name in names if re.search(theirs, name, re.I)]
            done = run([*LIST, ours])
            self.assertEqual((done.returncode, done.stdout.split()), (not want, want), ours)

    def test_each_refusal_names_its_cause(self):
        rows = [
            (r"\(" * 65 + "a" + r"\)" * 65, "nested more than 64 deep"),
            (r"\(" * 30000, "longer than 16384 bytes"),
            (r"\(\(a\{200\}\)\{200\}\)\{200\}", "more than 32768 steps"),
            ("a" + r"\+" * 30, "more than 32768 steps"),
            (r"a\{4294967297\}", "count is above 4096"),
            (r"a\{1\0\0\0\0\}", "a count must be"),
            (r"a\{2,1\}", "a count must be"),
            (r"\{2\}", "follows nothing"),
            (r"\(a\1\)", "refers to no group"),
            (r"a\)", "closes no group"),
            (r"\(a", r"has no \)"),
            ("[[:a", "pattern"),
            ("[[:nonsense:]]", "pattern"),
            ("a\\", "ends in a backslash"),
        ]
        for pattern, words in rows:
            with self.subTest(pattern=pattern[:60]):
                self.assert_fails([*LIST, pattern], WRONG_USAGE, words)

    def test_the_costliest_patterns_are_stopped_and_stay_small(self):
        """The bound leaves room for sanitizers. Montecito has the most text to match."""
        for pattern in [r"\(\(.\?\)\{4000\}\)*\(.\?\)\{4000\}#", r"\(\(.*\)*\)*\1#"]:
            with self.subTest(pattern=pattern):
                with subprocess.Popen(argv_of(["showevtinfo", "--pmu", "montecito", pattern]),
                                      stderr=subprocess.PIPE, env=ENVIRONMENT) as child:
                    self.assertIn(b"million", child.stderr.read())
                    _, status, usage = os.wait4(child.pid, 0)
                self.assertEqual(os.waitstatus_to_exitcode(status), WRONG_USAGE)
                self.assertLess(usage.ru_maxrss, 1 << 20)
