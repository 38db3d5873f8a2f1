"""The Python package, beside Debian's libpfm4 called through ctypes."""

import _ctypes
import contextlib
import ctypes
import os
import random
import statistics
import time

import pfmx

ROUNDS, CALLS = 31, 2000
USER_LEVEL, OS_NONE = 8, 0
PMUS = "amd64_k7", "core", "nhm", "hsw", "skl", "icx", "spr"


class PeerEncoding(ctypes.Structure):
    _fields_ = [("codes", ctypes.POINTER(ctypes.c_uint64)), ("full_name", ctypes.c_void_p),
                ("size", ctypes.c_size_t), ("count", ctypes.c_int), ("index", ctypes.c_int)]


@contextlib.contextmanager
def libpfm4_encoder(pmu):
    """Loaded anew each time: after pfm_terminate the last PMU stays active, and slows look-ups."""
    library = ctypes.CDLL("libpfm.so.4")
    os.environ["LIBPFM_FORCE_PMU"] = pmu
    library.pfm_initialize()
    del os.environ["LIBPFM_FORCE_PMU"]
    yield lean_encoder(library)
    library.pfm_terminate()
    _ctypes.dlclose(library._handle)


def lean_encoder(library):
    """As lean as ctypes gets: one struct serves every call, and no argument types are declared."""
    codes = (ctypes.c_uint64 * 4)()
    encoding = PeerEncoding(codes, None, ctypes.sizeof(PeerEncoding))
    call, pointer = library.pfm_get_os_event_encoding, ctypes.byref(encoding)

    def encode(name):
        encoding.count = 4
        if call(name.encode(), USER_LEVEL, OS_NONE, pointer):
            raise ValueError(name)
        return codes[0]

    return encode


def succeeds(function, name):
    try:
        function(name)
    except (ValueError, pfmx.Error):
        return False
    return True


def microseconds(works, count=1, rounds=ROUNDS):
    """The works take turns, so that all meet the same noise."""
    times = [[] for _ in works]
    for _ in range(rounds):
        for work, own in zip(works, times):
            start = time.thread_time()
            work()
            own.append((time.thread_time() - start) * 1e6 / count)
    return [statistics.median(own) for own in times]


def compare(peer, pmu):
    processor = pfmx.Processor(pmu)
    names = [f"{entry.event}:{entry.mask}" if entry.mask else entry.event
             for entry in processor.list_events()]
    names = [name for name in names if succeeds(peer, name) and succeeds(processor.encode, name)]
    calls = random.Random(1).choices(names, k=CALLS)
    theirs, function, method = microseconds([
        lambda: [peer(name) for name in calls],
        lambda: [pfmx.encode(name, pmu).pmcs[0].value for name in calls],
        lambda: [processor.encode(name).pmcs[0].value for name in calls],
    ], CALLS)
    print(f"  {pmu:18} {len(names):5} {theirs:8.2f} {function:12.2f} {theirs / function:5.1f}x"
          f" {method:17.2f} {theirs / method:5.1f}x")


def main():
    print("\nPython: encode one event and read its first register, in microseconds")
    print(f"  {'PMU':18} names  libpfm4  pfmx.encode {'Processor.encode':>24}")
    for pmu in PMUS:
        with libpfm4_encoder(pmu) as peer:
            compare(peer, pmu)
    skylake = pfmx.Processor("skl")
    names = [entry.name for entry in skylake.list_events() if succeeds(skylake.encode, entry.name)]
    works = {
        "encode on the host": lambda: succeeds(pfmx.encode, "cycles"),
        "encode with an option": lambda: pfmx.encode("cycles", "skl", rules="linux"),
        "decode a config": lambda: skylake.decode(0x3F24),
        f"plan {len(names)} events": lambda: skylake.plan(names),
        "search a PMU": lambda: skylake.search("l2 miss"),
        "list a PMU": skylake.list_events,
    }
    for title, work in works.items():
        print(f"  {title:24} {microseconds([work], rounds=11)[0]:8.1f}")


if __name__ == "__main__":
    main()
