"""Reads the examples of a Markdown page, and compares output with what they show."""

import re
import textwrap
from dataclasses import dataclass

HOST_MARKER = "<!-- output depends on the host -->"
NOT_RUN_MARKER = re.compile(r"<!-- not run: \w.* -->\s*\Z")

FENCE = re.compile(r"^( *)```(\w*)[^\n]*\n(.*?)^\1```$", re.M | re.S)


@dataclass
class Block:
    line: int
    language: str
    text: str
    host_dependent: bool
    not_run: bool
    follows_heading: bool


@dataclass
class Command:
    text: str
    shown: str = ""


def blocks_of(page):
    blocks, end = [], 0
    for fence in FENCE.finditer(page):
        prose = page[end : fence.start()]
        blocks.append(Block(
            line=page.count("\n", 0, fence.start()) + 1,
            language=fence[2],
            text=textwrap.dedent(fence[3]),
            host_dependent=prose.rstrip().endswith(HOST_MARKER),
            not_run=bool(NOT_RUN_MARKER.search(prose)),
            follows_heading=bool(re.search(r"^#+ ", prose, re.M)),
        ))
        end = fence.end()
    return blocks


def commands_of(transcript):
    """A command goes on after a backslash, and on lines that start with "> "."""
    commands = []
    for line in transcript.splitlines(keepends=True):
        if line.startswith("$ "):
            commands.append(Command(line[2:]))
        elif not commands:
            raise ValueError("a console block must start with '$ '")
        elif commands[-1].text.endswith("\\\n") or (line[:2] == "> " and not commands[-1].shown):
            commands[-1].text += line.removeprefix("> ")
        else:
            commands[-1].shown += line
    return commands


def trimmed_lines(text):
    return [line.rstrip() for line in text.rstrip().splitlines()]


def shows(shown, output):
    """A line of "..." stands for any number of lines; within a line, "..." is any text."""
    pattern = "".join(
        r"(?:.*\n)*?" if line.strip() == "..." else
        ".*".join(map(re.escape, line.split("..."))) + "\n"
        for line in trimmed_lines(shown)
    )
    return bool(re.fullmatch(pattern, "".join(line + "\n" for line in trimmed_lines(output))))
