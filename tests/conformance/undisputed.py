"""undisputed.py SOURCE TARGET: copy a folder of case files, less the cases listed here."""

import gzip
import json
import sys
from pathlib import Path

# These want bit 62 of an offcore value accepted. The spec's corrections and Linux's driver both say
# that the MSR lacks it, and other cases of the same files want such bits refused.
DISPUTED = {
    "arl_cmt.jsonl.gz": {"cpu_lowpower/event=0xb7,umask=0x2,offcore_rsp=0x4000000000000001/"},
    "bdw_de.jsonl.gz": {
        "cpu/event=0xb7,umask=0x1,offcore_rsp=0x4000000000000001/",
        "cpu/event=0xbb,umask=0x1,offcore_rsp=0x4000000000000001/",
    },
}


def copy_undisputed(source, target):
    target.mkdir(parents=True, exist_ok=True)
    for path in source.glob("*.jsonl.gz"):
        with gzip.open(path, "rt") as cases, gzip.open(target / path.name, "wt", 1) as kept:
            for line in cases:
                case = json.loads(line)
                if case["event"] in DISPUTED.get(path.name, ()) and "error" not in case:
                    print(f"{path.name}: skipping {case['event']}")
                else:
                    kept.write(line)


if __name__ == "__main__":
    copy_undisputed(Path(sys.argv[1]), Path(sys.argv[2]))
