"""pfmx beside Debian's libpfm4 and perf: how many event names each knows, and how soon."""

import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import pfmx
from from_python import libpfm4_encoder, succeeds

ROUNDS = 21
# The id by which perf chooses its tables. On AMD libpfm4 has names of its own, so none compare.
PROCESSORS = {"skl": "GenuineIntel-6-5E-3", "spr": "GenuineIntel-6-8F-8",
              "gnr": "GenuineIntel-6-AD-1"}
FORMATS = {"event": "config:0-7,32-35", "umask": "config:8-15", "period": "config2:0-63"}


def make_sysfs(root):
    """perf knows a processor's names only if sysfs shows a core PMU."""
    files = {f"bus/event_source/devices/cpu/format/{term}": bits for term, bits in FORMATS.items()}
    files |= {"bus/event_source/devices/cpu/type": "4", "devices/system/cpu/online": "0"}
    for path, content in files.items():
        (root / path).parent.mkdir(parents=True, exist_ok=True)
        (root / path).write_text(content + "\n")


def taken_by_libpfm4(pmu, entries):
    names = [f"{pmu}::{entry.event}:{entry.mask}".replace(".", "_") for entry in entries]
    with libpfm4_encoder(pmu) as encode:
        return sum(succeeds(encode, name) for name in names)


def listed_by_perf(environment, entries):
    listed = subprocess.run(["perf", "list", "--raw-dump", "pmu"], env=environment, text=True,
                            capture_output=True, check=True).stdout.lower().split()
    names = {f"{entry.event}.{entry.mask}".lower() for entry in entries}
    return len(names.intersection(listed))


def milliseconds(commands, environment):
    """The commands take turns, so that all meet the same noise."""
    times = [[] for _ in commands]
    for _ in range(ROUNDS):
        for command, own in zip(commands, times):
            start = time.perf_counter()
            done = subprocess.run(command, env=environment, text=True, capture_output=True)
            own.append((time.perf_counter() - start) * 1e3)
            if "0x3f24" not in done.stdout + done.stderr:
                raise SystemExit(f"bench: {command[0]} did not print the code")
    return [statistics.median(own) for own in times]


def main(build):
    with tempfile.TemporaryDirectory() as sysfs:
        make_sysfs(Path(sysfs))
        machines = {pmu: os.environ | {"SYSFS_PATH": sysfs, "PERF_CPUID": cpu}
                    for pmu, cpu in PROCESSORS.items()}
        print(f"\n{'Vendor names that each knows':36} {'pfmx':>6} {'libpfm4':>8} {'perf':>6}")
        for pmu in PROCESSORS:
            processor = pfmx.Processor(pmu)
            # The names without a mask are mostly pfmx's own additions to Intel's.
            entries = [entry for entry in processor.list_events()
                       if entry.mask and succeeds(processor.encode, entry.name)]
            print(f"  {pmu:34} {len(entries):6} {taken_by_libpfm4(pmu, entries):8}"
                  f" {listed_by_perf(machines[pmu], entries):6}")
        ours, perfs = milliseconds([[f"{build}/pfmx", "encode", "--pmu", "skl", "L2_RQSTS.MISS"],
                                    ["perf", "stat", "-vv", "-e", "L2_RQSTS.MISS", "true"]],
                                   machines["skl"])
        print(f"{'A command that shows one code, in ms':36} {ours:6.1f} {'':8} {perfs:6.1f}")


if __name__ == "__main__":
    main(sys.argv[1])
