"""The bash completion, called as bash calls it."""

import re
import subprocess

from tests.cmd.commands import BUILD, ENVIRONMENT, ROOT, CommandTest, all_commands, options_of

SCRIPT = """
source src/cmd/completion.bash
COMP_LINE=$1 COMP_POINT=$2
_pfmx "" "$3"
printf '%s\\n' "${COMPREPLY[@]}"
"""


def complete(line):
    """The cursor is at "|", or else at the end."""
    typed, _, rest = f"{BUILD}/{line}".partition("|")
    word = re.split("[ :=]", typed)[-1]
    done = subprocess.run(["bash", "-c", SCRIPT, "bash", typed + rest, str(len(typed)), word],
                          cwd=ROOT, env=ENVIRONMENT, capture_output=True, text=True)
    return done.stdout.split() + done.stderr.splitlines()


class Completion(CommandTest):
    def test_words(self):
        rows = [
            ("pfmx enc", "encode"),
            ("pfmx help pm", "pmus"),
            ("pfmx --v", "--version"),
            ("pfmx zzz ", ""),
            ("pfmx encode --sm", "--smt"),
            ("pfmx encode --smt o", "on off"),
            ("pfmx encode --kernel-el ", "1 2"),
            ("pfmx encode --smt=of", "off"),
            ("pfmx encode --pmu skl --reserve ", ""),
            ("pfmx encode --lacks f", "full-width"),
            ("pfmx encode --lacks tsx,any", "tsx,any-thread"),
            ("pfmx encode --pmu monte", "montecito"),
            ("showevtinfo --pmu=amdzen5", "amdzen5"),
            ("pfmx encode --format w", "wrmsr"),
            ("pfmx plan --format ", "perf"),
            ("pfmx plan --pmu core --always FP_AS", "FP_ASSIST"),
            ("pfmx plan --pmu core '{MUL,FP_AS", "'{MUL,FP_ASSIST"),
            ("pfmx decode --pmu core FP_AS", ""),
            ("pfmx pmus hos", "host"),
            ("pfmx encode -f Makef", "Makefile"),
            ("pfmx encode --file=Makef", "Makefile"),
            ("pfmx encode --pmu core --json x87_o", "X87_OPS_RETIRED.FXCH X87_OPS_RETIRED.ANY"),
            ("pfmx encode --pmu=core X87_OPS_RETIRED:F", "FXCH"),
            ("pfmx encode --pmu core MUL,branch-m", "MUL,branch-misses"),
            ("pfmx encode --pmu spr topdown-ret", "topdown-retiring"),
            ("check_events --pmu spr topdown-ret", ""),
            ("pfmx encode core::FP_AS", "FP_ASSIST"),
            ("pfmx encode FP_AS| --pmu core", "FP_ASSIST"),
            ("check_events --pmu core FP_AS", "FP_ASSIST"),
            ("showevtinfo --pmu core -L FP_AS", "FP_ASSIST"),
            ("pfmx encode --pmu spr_unc_ch", "spr_unc_cha"),
            ("pfmx encode --pmu spr UNC_M_CAS_COUNT.A", "UNC_M_CAS_COUNT.ALL"),
            ("pfmx encode --pmu spr energy-pk", "energy-pkg"),
            ("pfmx encode --pmu spr spr_unc_cha3::UNC_CHA_CLO", "UNC_CHA_CLOCKTICKS"),
            ("check_events --pmu spr UNC_M_CAS_COUNT.A", ""),
            ("showevtinfo --pmu zzz FP_AS", ""),
        ]
        for line, words in rows:
            with self.subTest(line=line):
                self.assertEqual(complete(line), words.split())

    def test_every_command_and_option_is_offered(self):
        commands = all_commands()
        self.assertEqual([f"pfmx {word}" for word in complete("pfmx ")], commands[:-2])
        for command in commands:
            with self.subTest(command=command):
                self.assertEqual(complete(f"{command} --"), options_of(command))
