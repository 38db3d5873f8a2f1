"""Runs Debian's clients of libpfm4 on one library, and reads what they show and ask for."""

import os
import re
import struct
import subprocess
from dataclasses import dataclass
from pathlib import Path

BUILD = Path(os.environ["BUILD"])

# What fake_pmu.c prints.
REQUEST = re.compile(r"<perf_event_open (-?\d+) ([01]) (\w+)>")
ATTRIBUTE = struct.Struct("=IIQQQQQIIQ")
FIELDS = ("type", "size", "config", "period", "sample_type", "read_format", "flags", "wakeup",
          "bp_type", "config1")
PERF_TYPE_RAW = 4


def requests_in(output):
    requests = []
    for cpu, in_group, digits in REQUEST.findall(output):
        attribute = bytes.fromhex(digits)
        fields = dict(zip(FIELDS, ATTRIBUTE.unpack_from(attribute)))
        requests.append({**fields, "rest": int.from_bytes(attribute[ATTRIBUTE.size :], "little"),
                         "cpu": int(cpu), "in_group": int(in_group)})
    return requests


@dataclass(frozen=True)
class Library:
    """The libpfm.so.4 of a folder, or else the system's, with a PMU forced or else detected."""

    folder: Path | None
    pmu: str | None

    def run(self, *command, **variables):
        variables.update(PATH=os.environ["PATH"], LD_PRELOAD=BUILD / "tests/clients/fake_pmu.so")
        if self.folder:
            variables.update(LD_LIBRARY_PATH=self.folder)
        if self.pmu:
            variables.update(LIBPFM_FORCE_PMU=self.pmu)
        return subprocess.run(command, env=variables, stdout=subprocess.PIPE, timeout=120,
                              stderr=subprocess.STDOUT, text=True, check=True).stdout

    def native_events(self):
        """Each event that papi_native_avail lists, with its masks and its modifiers ("c=0")."""
        events = {}
        for event, attribute in re.findall(r"^\| (?:(\S+)|    :(\S+))",
                                           self.run("papi_native_avail"), re.M):
            if event:
                attributes = events[event] = []
            else:
                attributes.append(attribute)
        return events

    def presets(self):
        """papi_avail's count of counters, and each preset's formula and native events."""
        output = self.run("papi_avail", "-a", "-d")
        _, *entries = re.split(r"^(?=PAPI_\w+\t)", output, flags=re.M)
        return (int(re.search(r"Number Hardware Counters : (\d+)", output)[1]),
                {entry.split()[0]: (re.findall(r"^ \|(.*)\|$", entry, re.M)[2:],
                                    re.findall(r"Native Code.*\|(.*)\|", entry))
                 for entry in entries})

    def requests_for(self, names):
        """What papi_command_line asks of the kernel for each name that gets so far."""
        # Left with no event to count, it exits with 1.
        output = self.run("sh", "-c", 'papi_command_line "$@" || [ $? = 1 ]', "sh", *names,
                          REFUSE_RAW_EVENTS="1")
        tried = re.findall(r"^(.*)Failed adding: (\S+)$", output, re.M)
        assert [name for _, name in tried] == list(names), output
        return {name: request for before, name in tried for request in requests_in(before)
                if request["type"] == PERF_TYPE_RAW}

    def counts(self, *names):
        """The names that papi_command_line has counted, and all its requests."""
        output = self.run("papi_command_line", *names)
        return re.findall(r"^(\S+) : \t[1-9]", output, re.M), requests_in(output)

    def measurements(self, cpu, mode):
        """What llvm-exegesis has measured for one instruction, and all its requests."""
        output = self.run("llvm-exegesis-14", f"-mode={mode}", f"-mcpu={cpu}",
                          "-opcode-name=ADD64rr", "-num-repetitions=10",
                          "-dump-object-to-disk=false")
        return re.findall(r"{ key: (\w+)", output), requests_in(output)
