"""Event lists in arguments, in files and in the lines of --batch."""

import json
import os
import subprocess
import tempfile
from pathlib import Path

from tests.cmd.commands import ENVIRONMENT, REFUSED, CommandTest, argv_of, run, unwrapped

ENCODE = "pfmx encode --json --pmu skl "
BATCH = ENCODE + "--batch"
BOM = b"\xef\xbb\xbf"
READ_SIZE = 1 << 16


def configs(answer):
    return answer.get("error") or [event["perf"]["config"] for event in answer["events"]]


class Files(CommandTest):
    def test_lists_as_people_save_them(self):
        terms = b"cpu/event=0x24,umask=0x3f/"
        rows = [
            b"cycles,branches," + terms,
            b"cycles branches\t" + terms + b"\n",
            BOM + b"cycles\r\nbranches\r\n" + terms + b"\r\n",
            b"cycles\rbranches # b\r" + terms,
            b"# a, b {\n\n  CYCLES ,, # c\n\nbranches,\n" + terms + b"#",
            b"{cycles,\n branches}, {" + terms + b"}",
            b"{,cycles,},{}{branches}" + terms,
            b"cycles:u{branches}:u\nname{" + terms + b"}",
            b"cycles\xc2\xa0branches cpu/event=0x24, \xc2\xa0umask=0x3f/",
            b"\"cycles\";'branches';\"" + terms + b'"',
            b"cycles" + b" " * 200_000 + b"branches #" + b"x" * 200_000 + b"\n" + terms,
        ]
        for text in rows:
            with self.subTest(text=text[:80]):
                self.assertEqual(configs(self.answer(ENCODE + "-f -", stdin=text)),
                                 ["0x3c", "0xc4", "0x3f24"])

    def test_arguments_follow_the_file(self):
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder, "events")
            path.write_text("cycles")
            answer = self.answer(f"{ENCODE} '{{branches,' -f {path} 'r3f24}} r1, r2'")
        self.assertEqual(configs(answer), ["0x3c", "0xc4", "0x3f24", "0x1", "0x2"])

    def test_groups_are_numbered_and_their_letters_join_each_members(self):
        events = self.answer(ENCODE + "'{r1:u r2}:k' r3 'word{r4}'")["events"]
        self.assertEqual([(event["name"], event.get("group")) for event in events],
                         [("r1:u:k", 0), ("r2:k", 0), ("r3:u", None), ("r4:u", 1)])

    def test_a_quoted_label_may_hold_what_ends_an_event(self):
        for label in "a/b", "a#b", "a,b", "a {b};\xa0c", "#":
            text = f"r1/name='{label}'/ r2 # r3/'"
            for words, stdin in ([text], ""), (["-f", "-"], text), (["--batch"], text):
                with self.subTest(label=label, words=words):
                    events = self.answer(ENCODE.split() + words, stdin=stdin.encode())["events"]
                    self.assertEqual([event.get("label") for event in events], [label, None])

    def test_check_events_takes_braces_but_no_letters(self):
        check = "check_events --pmu core "
        self.assertEqual(self.output(check + "'{MUL cycles}'"), self.output(check + "MUL cycles"))
        self.assert_fails(check + "'{MUL cycles}:k'", REFUSED, "no modifiers after a group")

    def test_errors_give_the_line(self):
        rows = [
            (b"cycles\r\n\r\n# c\r\nzzz\r\nbranches", "unknown_event", 4, "zzz"),
            (b"cycles\ncpu/event=1 2/", "syntax", 2, "1 2"),
            (b"cycles\n{branches\n\n", "syntax", 2, '"{" has no "}"'),
            (b"cycles\n\n}", "syntax", 3, "closes no group"),
            (b"{cycles\n{", "syntax", 2, "cannot hold another"),
            (b"{cycles,\nbranches}:z", "syntax", 1, "only perf's letters"),
            (b"cycles\ncpu/event=0x24\numask=0x3f/", "syntax", 2, "closing /"),
            ("cycles\n".encode("utf-16"), "syntax", 1, "UTF-16"),
            (b"cycles\n" + b"x" * 4097, "limit", 2, "longer than 4096 bytes"),
        ]
        for text, error, line, words in rows:
            with self.subTest(text=text[:40]):
                answer = self.answer(ENCODE + "-f -", REFUSED, stdin=text)
                self.assertEqual((answer["error"], answer["line"]), (error, line))
                self.assertIn(words, answer["message"])
                self.assert_fails("pfmx encode --pmu skl -f -", REFUSED, f"pfmx: <stdin>:{line}: ",
                                  stdin=text)

    def test_a_conflict_gives_each_culprits_line(self):
        text = b"L1D_PEND_MISS.PENDING\ncycles\nCYCLE_ACTIVITY.STALLS_L1D_PENDING\n"
        self.assert_fails("pfmx encode --pmu hsw -f -", REFUSED,
                          "<stdin>:1: L1D_PEND_MISS.PENDING <stdin>:3: CYCLE_ACTIVITY", stdin=text)

    def test_a_list_too_long_for_a_set_is_sent_to_plan(self):
        text = b"branches\n" * 1000
        answer = self.answer(ENCODE + "-f -", REFUSED, stdin=text)
        self.assertEqual((answer["error"], answer["events"]), ("no_assignment", ["branches"] * 5))
        self.assert_fails("pfmx encode --pmu skl -f -", REFUSED, '"pfmx plan"', stdin=text)

    def test_files_that_hold_no_list(self):
        rows = [
            ("/nonexistent", "/nonexistent: No such file"),
            ("/", "/: Is a directory"),
            ("/dev/null", "no event"),
            ("/dev/zero", "/dev/zero:1: a NUL byte"),
        ]
        for path, words in rows:
            with self.subTest(path=path):
                self.assert_fails(f"pfmx encode --pmu skl -f {path}", REFUSED, words)


class EndlessInput(CommandTest):
    def test_it_is_refused_while_it_is_read(self):
        encode, plan = "pfmx encode --pmu skl ", "pfmx plan --pmu skl -f -"
        rows = [  # the command, the start, what repeats, the message and the most MiB read
            (encode + "-f -", b"", b"branches\n", "at most 32 events", 1),
            (encode + "-f -", b"{", b"x" * 4000 + b",", "at most 32 events", 1),
            ("check_events --pmu core -f -", b"", b"MUL ", "MUL", 1),
            (encode + "-f -", b"", b"x", "longer than 4096 bytes", 1),
            (encode + "-f -", b"", b"\n", "larger than 16 MiB", 17),
            (encode + "-f -", b"cycles #", b"x", "larger than 16 MiB", 17),
            (plan, b"", b"{", "cannot hold another", 1),
            (plan, b"", b"r1\n", "<stdin>:100001: more than 100000 events", 1),
            (plan, b"", b"x" * 4000 + b"\n", "larger than 16 MiB", 17),
            (encode + "--batch", b"", b"x", "longer than 16 MiB", 17),
            (encode + "--batch", b"", b"\0", "longer than 16 MiB", 17),
            (encode + "--batch", b"cycles #", b"x", "longer than 16 MiB", 17),
        ]
        for line, start, piece, words, most in rows:
            with self.subTest(line=line, text=start + piece[:10]), tempfile.TemporaryFile() as file:
                file.write(start + piece * ((most + 1 << 20) // len(piece)))
                file.seek(0)
                done = subprocess.run(argv_of(line), stdin=file, capture_output=True, text=True,
                                      env=ENVIRONMENT)
                self.assertEqual(done.returncode, REFUSED)
                self.assertIn(words, unwrapped(done.stderr))
                self.assertLess(os.lseek(file.fileno(), 0, os.SEEK_CUR), most << 20)


class Batch(CommandTest):
    def test_each_set_gets_one_answer(self):
        rows = [
            (BOM + b"cycles, branches\r", ["0x3c", "0xc4"]),
            (b"", None),
            (b" \t\r", None),
            (b"zzz", "unknown_event"),
            (b"# " + b"x" * 5000, None),
            (b"cycles r1 # c", ["0x3c", "0x1"]),
            (b",", "syntax"),
            (b"{cycles", "syntax"),
            (b"cycles\0zzz", "syntax"),
            (b"cycles".ljust(4096), ["0x3c"]),
            (b"cycles".ljust(4097), "limit"),
            (b"r1," * 40, "no_assignment"),
            (b"branches", ["0xc4"]),
        ]
        output = self.output(BATCH, REFUSED, stdin=b"\n".join(line for line, _ in rows))
        answers = [json.loads(line) for line in output.splitlines()]
        self.assertEqual([*map(configs, answers)], [want for _, want in rows if want])
        self.assertEqual([answer["line"] for answer in answers if "error" in answer],
                         [n for n, (_, want) in enumerate(rows, 1) if isinstance(want, str)])

    def test_tables_go_on_after_a_refusal(self):
        done = run("pfmx encode --pmu skl --batch", b"cycles\nzzz\nbranches\n")
        self.assertEqual(done.returncode, REFUSED)
        self.assertEqual(done.stdout.count("PMU: skl"), 2)
        self.assertIn("\n\nPMU: skl", done.stdout)
        self.assertIn("<stdin>:2: ", done.stderr)

    def test_a_line_may_straddle_two_reads_at_any_byte(self):
        line = b"cpu/event=0xc4,name='a#b'/ cycles # c\r\n"
        for before in range(len(line)):
            with self.subTest(before), tempfile.TemporaryFile() as file:
                file.write(b"#".ljust(READ_SIZE - 1 - before) + b"\n" + line + b"zzz")
                file.seek(0)
                done = subprocess.run(argv_of(BATCH), stdin=file, capture_output=True)
                first, second = map(json.loads, done.stdout.splitlines())
                self.assertEqual((configs(first), second["line"]), (["0xc4", "0x3c"], 3))

    def test_labels_of_any_length_come_back_whole(self):
        labels = ["x" * n + odd * (n % 700) + "y"
                  for n in [*range(140), 699, 1399] for odd in ('"', "\\", "\u00e9", "\u202e")]
        lines = "".join(f"cpu/event=0xc4,name='{label}'/\n" for label in labels)
        answers = self.output(BATCH, stdin=lines.encode()).splitlines()
        self.assertEqual([json.loads(answer)["events"][0]["label"] for answer in answers], labels)

    def start(self, **details):
        return subprocess.Popen(argv_of(BATCH), stdin=subprocess.PIPE, env=ENVIRONMENT, **details)

    def test_a_line_is_answered_before_the_next_arrives(self):
        with self.start(stdout=subprocess.PIPE) as child:
            for event, config in (b"cycles\n", "0x3c"), (b"branches\r\n", "0xc4"):
                child.stdin.write(event)
                child.stdin.flush()
                self.assertEqual(configs(json.loads(child.stdout.readline())), [config])
        self.assertEqual(child.returncode, 0)

    def test_a_huge_line_is_refused_at_once_and_takes_no_memory(self):
        def peak_kilobytes_after(text, answer):
            child.stdin.write(text)
            child.stdin.flush()
            self.assertEqual(configs(json.loads(child.stdout.readline())), answer)
            status = Path(f"/proc/{child.pid}/status").read_text()
            return int(status.split("VmHWM:")[1].split()[0])

        with self.start(stdout=subprocess.PIPE) as child:
            before = peak_kilobytes_after(b"x" * 5000, "limit")
            after = peak_kilobytes_after(b"x" * 16_000_000 + b"\ncycles\n", ["0x3c"])
        self.assertLess(after - before, 4000)

    def test_unreadable_input_is_a_failure(self):
        with tempfile.TemporaryDirectory() as folder, open(Path(folder, "out"), "w") as write_only:
            done = subprocess.run(argv_of(BATCH), stdin=write_only, capture_output=True, text=True)
        self.assertEqual(done.returncode, REFUSED)
        self.assertIn("cannot read standard input", done.stderr)
