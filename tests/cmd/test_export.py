"""--format, checked by the tools that its texts are for: perf, a shell and the C compiler."""

import os
import re
import shlex
import subprocess
import tempfile
from pathlib import Path

from tests.cmd.commands import REFUSED, WRONG_USAGE, CommandTest, run

OFFCORE = "OFFCORE_RESPONSE.DEMAND_RFO.ANY_RESPONSE"
LATENCY = "MEM_TRANS_RETIRED.LOAD_LATENCY_GT_32"
LEAKY = "hsw branches MEM_LOAD_UOPS_RETIRED.L1_HIT"
USER = {"exclude_kernel": 1, "exclude_hv": 1}
PERF_TYPES = {"software": 1, "cpu": 4, "cpu_core": 4, "cpu_atom": 10, "armv8_cortex_a55": 11,
              "cpum_cf": 12, "apple_firestorm_pmu": 13}
PERF_FIELDS = {"type", "config", "config1", "precise_ip", "exclude_user", "exclude_kernel",
               "exclude_hv", "exclude_host", "exclude_guest", "pinned"}
# Linux's format files of the terms that exports spell.
FORMATS = {"umask": "config:8-15,40-47", "in_tx": "config:32", "eq": "config:36",
           "offcore_rsp": "config1:0-63", "ldlat": "config1:0-15", "frontend": "config1:0-23",
           "long": "config1:0", "thresh_cmp": "config1:0-17", "thresh_start": "config:36-39"}


class ExportTest(CommandTest):
    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))


class Perf(ExportTest):
    def attrs(self, events, pmus):
        """The attr of each event, as perf first tries it on a machine with these PMUs."""
        root = Path(tempfile.mkdtemp(dir=self.folder))
        for pmu in pmus:
            device = root / "bus/event_source/devices" / pmu
            (device / "format").mkdir(parents=True)
            (device / "type").write_text(f"{PERF_TYPES[pmu]}\n")
            for term, bits in FORMATS.items():
                (device / "format" / term).write_text(bits + "\n")
            if pmu not in ("cpu", "software"):
                (device / "cpus").write_text("0\n")
        (root / "devices/system/cpu").mkdir(parents=True)
        (root / "devices/system/cpu/online").write_text("0\n")
        done = subprocess.run(["perf", "stat", "-vv", "-e", events, "true"], text=True,
                              capture_output=True, env=os.environ | {"SYSFS_PATH": str(root)})
        attrs = []
        for block in re.findall(r"^perf_event_attr:\n(.*?)^---", done.stderr, re.M | re.S):
            fields = re.findall(r"^  (?:\{ \w+, )?(\w+)(?: \})? +(0x[0-9a-f]+|\d+)\b", block, re.M)
            attrs.append({name: int(value, 0) for name, value in fields if name in PERF_FIELDS})
        self.assertTrue(attrs, done.stderr)
        return attrs

    def test_perf_builds_the_same_attr(self):
        rows = [
            ("skl L2_RQSTS.MISS", "cpu", {"config": 0x3F24, **USER}),
            ("skl cycles:k", "cpu", {"config": 0x3C, "exclude_user": 1, "exclude_hv": 1}),
            ("skl cycles:u:k", "cpu", {"config": 0x3C, "exclude_hv": 1}),
            ("skl cycles:u:k:h", "cpu", {"config": 0x3C}),
            ("skl cycles:mg", "cpu", {"config": 0x3C, "exclude_host": 1, **USER}),
            ("skl cycles:mh", "cpu", {"config": 0x3C, "exclude_guest": 1, **USER}),
            ("skl L2_RQSTS.MISS:c=2:i:intx", "cpu", {"config": 0x102803F24, **USER}),
            ("skl r0ead", "cpu", {"config": 0xEAD, **USER}),
            (f"skl {OFFCORE}", "cpu", {"config": 0x1B7, "config1": 0x10002, **USER}),
            ("skl INST_RETIRED.PREC_DIST:pp", "cpu", {"config": 0x1C0, "precise_ip": 2, **USER}),
            ("skl MEM_TRANS_RETIRED.LOAD_LATENCY_GT_32", "cpu",
             {"config": 0x1CD, "config1": 32, "precise_ip": 1, **USER}),
            ("zen4 cpu/event=0x18e,umask=0x1f/", "cpu", {"config": 0x100001F8E, **USER}),
            ("skl FRONTEND_RETIRED.DSB_MISS", "cpu", {"config": 0x1C6, "config1": 0x11, **USER}),
            ("lnl_lnc cpu_core/event=0x24,umask=0x102,eq/", "cpu_core cpu_atom",
             {"config": 1 << 40 | 1 << 36 | 0x224, **USER}),
            ("skl \"cycles/name='period'/D\"", "cpu", {"config": 0x3C, "pinned": 1, **USER}),
            ("skl cs", "software", {"type": 1, "config": 3, "exclude_hv": 1}),
            ("icl topdown-retiring", "cpu", {"config": 0x400, **USER}),
            ("alderlaken branches", "cpu", {"config": 0xC4, **USER}),
            ("arm_n1 cycles/name=a/", "", {"config": 0x11, **USER}),
            ("arm_ac55 cycles/long/ --perf-pmu armv8_cortex_a55", "armv8_cortex_a55",
             {"type": 11, "config": 0x11, "config1": 1, **USER}),
            ("zen4 r3", "cpu", {"config": 3, **USER}),
            ("adl_glc branches", "cpu_core cpu_atom", {"config": 0xC4, **USER}),
            ("adl_grt branches", "cpu_core cpu_atom", {"type": 10, "config": 0xC4, **USER}),
            ("adl_grt branches --perf-pmu cpu", "cpu", {"config": 0xC4, **USER}),
            ("arm_n1 cycles", "", {"config": 0x11, **USER}),
            ("arm_ac55 cycles --perf-pmu armv8_cortex_a55", "armv8_cortex_a55",
             {"type": 11, "config": 0x11, **USER}),
        ]
        for request, pmus, want in rows:
            with self.subTest(request=request):
                text = self.output(f"pfmx encode --format perf --pmu {request}").rstrip("\n")
                self.assertEqual(self.attrs(text, pmus.split())[0], {"type": 4} | want, text)

    def test_perf_builds_the_attrs_of_other_architectures(self):
        # Where no letter speaks of guests, perf sets exclude_guest by itself.
        host = {"exclude_guest": 1}
        rows = [
            ("riscv_sifive_u74 instructions", "cpu", {"config": 1, **host}),
            ("riscv_qemu instructions/name=a/", "cpu", {"config": 1, **USER}),
            ("riscv_qemu instructions --perf-pmu cpu", "cpu", {"config": 1, **USER}),
            ("riscv_qemu r2", "cpu", {"type": 4, "config": 2, **USER}),
            ("riscv_qemu FW_SET_TIMER", "cpu", {"type": 4, "config": 1 << 63 | 5, **host}),
            ("cpum_cf_z16 instructions:u", "cpum_cf", {"type": 12, "config": 33, **host}),
            ("arm_ac9 instructions", "", {"type": 4, "config": 0x68, **host}),
            ("apple_m1 instructions", "apple_firestorm_pmu",
             {"type": 13, "config": 0x8C, **USER, **host}),
            ("power10 r401e0:thresh_cmp=300:thresh_start=2", "cpu",
             {"type": 4, "config": 2 << 36 | 0x401E0, "config1": 300, **USER}),
        ]
        for request, pmus, want in rows:
            with self.subTest(request=request):
                text = self.output(f"pfmx encode --format perf --pmu {request}").rstrip("\n")
                self.assertEqual(self.attrs(text, pmus.split())[0], want, text)

    def test_a_partner_leads_its_run(self):
        self.assertEqual(self.output("pfmx plan --format perf --pmu power9 PM_L2_ST:k"),
                         "{cpu/config=0x46880/kGH,cpu/config=0x16880/kGH}\n")

    def test_a_list_keeps_its_order(self):
        text = self.output(f"pfmx encode --format perf --pmu skl branches {OFFCORE} r3f24")
        configs = [attr["config"] for attr in self.attrs(text.strip(), ["cpu"])]
        self.assertEqual(list(dict.fromkeys(configs)), [0xC4, 0x1B7, 0x3F24])

    def test_each_run_of_a_plan_is_a_group(self):
        lines = self.output("pfmx plan --format perf --pmu hsw --always cycles:k "
                            "L1D_PEND_MISS.PENDING L1D_PEND_MISS.PENDING:c=1").splitlines()
        self.assertEqual(lines, ["{r3c:kGH,r148:uGH}", "{r3c:kGH,r1000148:uGH}"])
        self.assertEqual(self.attrs(lines[0], ["cpu"])[0],
                         {"type": 4, "config": 0x3C, "exclude_user": 1, "exclude_hv": 1})

    def test_the_helper_leads_load_latency(self):
        pair = "r8203:uGH,cpu/config=0x1cd,ldlat=0x20/upGH"
        rows = [
            (f"encode {LATENCY}", "{%s}" % pair),
            (f"encode cycles {LATENCY} instructions", "r3c:uGH,{%s},rc0:uGH" % pair),
            (f"encode '{{{LATENCY} r8203}}' cycles", "{%s},r3c:uGH" % pair),
            ("encode cycles r8203", "r3c:uGH,r8203:uGH"),
            (f"plan --always cycles {LATENCY}", "{%s}" % pair.replace(",", ",r3c:uGH,", 1)),
        ]
        for line, want in rows:
            with self.subTest(line=line):
                self.assertEqual(self.output(f"pfmx {line} --pmu spr --format perf"), want + "\n")
                self.assertEqual(self.output(f"pfmx {line.split()[0]} --pmu spr --format perf "
                                             f"'{want}'"), want + "\n")
        self.assertEqual(self.attrs("{%s}" % pair, ["cpu"])[0],
                         {"type": 4, "config": 0x8203, **USER})

    def test_a_typed_value_of_zero_is_kept(self):
        encode = "pfmx encode --pmu skl --format perf "
        want = "cpu/config=0x1b7,offcore_rsp=0x0/uGH"
        for event in "cpu/event=0xb7,umask=1,offcore_rsp=0/", want:
            with self.subTest(event=event):
                self.assertEqual(self.output(encode + event), want + "\n")

    def test_it_keeps_what_was_typed_and_reads_it_back(self):
        rows = [
            ("skl", "{cycles:k,branches}:uD,r1:W", "{r3c:ukGHD,rc4:uGH},r1:uGHW"),
            ("skl", "cycles/period=0x10,name=a/,r1/freq=99,percore/SI",
             "cpu/config=0x3c,period=16,name='a'/uGH,cpu/config=0x1,freq=99,percore=1/uGHIS"),
            ("skl", "cycles/name='a,b:c=1',Call-Graph=dwarf,no-inherit/",
             "cpu/config=0x3c,name='a,b:c=1',call-graph=dwarf,no-inherit/uGH"),
            ("skl", "task-clock,duration_time:uI,user_time",
             "software/config=0x1/uGH,duration_time,user_time"),
            ("arm_n1", "{armv8_pmuv3_0/r8/,cs},armv8_pmuv3_1/r8/",
             "{armv8_pmuv3_0/config=0x8/uGH,software/config=0x3/ukGH},"
             "armv8_pmuv3_1/config=0x8/uGH"),
            ("skl", "{duration_time,r1,r2},{user_time}", "{r1:uGH,r2:uGH},duration_time,user_time"),
            ("skl", "r3c:intx:intxcp", "cpu/config=0x30000003c,in_tx=1,in_tx_cp=1/uGH"),
            ("lnl_lnc", "r11000000224", "cpu_core/config=0x11000000224,umask=0x102,eq=1/uGH"),
            ("spr", "{cycles,topdown-fe-bound,slots}:k", "{r400:kGH,r3c:kGH,r8200:kGH}"),
            ("alderlake", "{branches,cs}",
             "{cpu_core/config=0xc4/uGH,software/config=0x3/ukGH},{cpu_atom/config=0xc4/uGH}"),
            ("zen4", "cycles:P", "r76:ukhppGH"),
            ("arm_n1", "cycles/period=5/,armv8_pmuv3_1/r8,long/",
             "r11/period=5/uGH,armv8_pmuv3_1/config=0x8,long=1/uGH"),
        ]
        for pmu, typed, want in rows:
            for text in typed, want:
                with self.subTest(text=text):
                    words = ["pfmx", "encode", "--format", "perf", "--pmu", pmu, text]
                    self.assertEqual(self.output(words), want + "\n")

    def test_text_that_perf_would_read_as_more_events_is_refused(self):
        for term in ("name='a/,cycles,cpu/r1'", "name='a b'", "name=a}", "name=1a", "name=$(a)",
                     "name='\xe9'", "call-graph='a/,r1'", "metric-id=a{b"):
            with self.subTest(term=term):
                words = ["pfmx", "encode", "--format", "perf", "--pmu", "skl", f"r1/{term}/"]
                self.assertEqual(self.assert_fails(words, REFUSED, "perf").stdout, "")

    def test_a_scale_gets_a_note(self):
        done = run("pfmx encode --format perf --pmu skl --smt off topdown-total-slots")
        self.assertEqual(done.stdout, "r3c:uGH\n")
        self.assertIn("topdown-total-slots by 4", done.stderr)

    def test_lone_events_take_turns_so_there_may_be_many(self):
        self.assertEqual(self.output("pfmx encode --format perf --pmu skl" + " branches" * 600),
                         ",".join(["rc4:uGH"] * 600) + "\n")

    def test_a_batch_gives_a_line_for_each_set(self):
        self.assertEqual(self.output("pfmx encode --format perf --pmu skl --batch",
                                     stdin=b"cycles\nr3f24 branches\n"),
                         "r3c:uGH\nr3f24:uGH,rc4:uGH\n")


class PerfUnits(ExportTest):
    # The box numbers have a gap, and one folder's name starts with another's.
    TYPES = {"cpu": 4, "uncore_imc_0": 20, "uncore_imc_2": 22, "uncore_imc_free_running_0": 23,
             "uncore_cha_0": 30, "uncore_cha_3": 33, "power": 40, "amd_l3": 50, "ibs_op": 60,
             "amd_umc_0": 70, "amd_umc_1": 71}
    TERMS = {"amd_l3": {"enallcores": "config:47"},
             "ibs_op": {"cnt_ctl": "config:19", "ldlat": "config1:0-11"}}
    STUB = r"""
        #define _GNU_SOURCE
        #include <dlfcn.h>
        #include <fcntl.h>
        #include <sys/syscall.h>
        long syscall(long n, long a, long b, long c, long d, long e, long f)
        {
            long (*next)(long, ...) = dlsym(RTLD_NEXT, "syscall");

            return n == SYS_perf_event_open ? open("/dev/zero", O_RDONLY)
                                            : next(n, a, b, c, d, e, f);
        }
    """

    def setUp(self):
        super().setUp()
        files = {f"devices/system/cpu/{name}": 0 for name in ("online", "present", "possible")}
        for pmu, number in self.TYPES.items():
            device = f"bus/event_source/devices/{pmu}"
            files |= {f"{device}/type": number, f"{device}/format/event": "config:0-7"}
            files |= {f"{device}/format/{t}": bits for t, bits in self.TERMS.get(pmu, {}).items()}
            if pmu not in ("cpu", "ibs_op"):
                files[f"{device}/cpumask"] = 0
        for path, content in files.items():
            (self.folder / path).parent.mkdir(parents=True, exist_ok=True)
            (self.folder / path).write_text(f"{content}\n")
        subprocess.run(["cc", "-shared", "-fPIC", "-xc", "-", "-o", self.folder / "stub.so",
                        "-ldl"], input=self.STUB, text=True, check=True)

    def opened(self, request, tool=("stat", "-C", "0")):
        """The groups that perf opens, each a list of (type, config, config1, period)."""
        events = self.output(f"pfmx encode --format perf --pmu {request}").strip()
        settings = {"SYSFS_PATH": str(self.folder), "LD_PRELOAD": str(self.folder / "stub.so")}
        log = subprocess.run(["perf", *tool, "-vv", "-e", events, "true"], text=True, timeout=60,
                             capture_output=True, env=os.environ | settings).stderr
        groups = {}
        for block, leader, fd in re.findall(
                r"^perf_event_attr:\n(.*?)group_fd (-?\d+) +flags \w+ = (\d+)", log, re.M | re.S):
            found = [re.search(rf"^  (?:{key}|{{.*\b{key}\b.*}}) +(\w+)", block, re.M)
                     for key in ("type", "config", "config1", "sample_period")]
            attr = tuple(int(match[1], 0) if match else 0 for match in found)
            if attr[0] > self.TYPES["cpu"]:
                self.assertNotRegex(block, "exclude_(user|kernel|hv|host)")
            groups.setdefault(fd if leader == "-1" else leader, []).append(attr)
        return sorted(groups.values())

    def test_perf_opens_the_right_boxes(self):
        rows = [
            ("skx UNC_M_CAS_COUNT.RD", [[(20, 0x304, 0, 0)], [(22, 0x304, 0, 0)]]),
            ("skx_unc_imc2 UNC_M_CAS_COUNT.RD", [[(22, 0x304, 0, 0)]]),
            ("spr {cycles,UNC_M_CAS_COUNT.RD,UNC_M_CAS_COUNT.WR}",
             [[(4, 0x3C, 0, 0)], *([(t, c, 0, 0)] for t in (20, 22) for c in (0xCF05, 0xF005))]),
            ("spr_unc_imc2 {UNC_M_CAS_COUNT.RD,UNC_M_CAS_COUNT.WR}",
             [[(22, 0xCF05, 0, 0), (22, 0xF005, 0, 0)]]),
            ("skx skx_unc_cha3::UNC_CHA_TOR_INSERTS.IA_MISS_DRD",
             [[(33, 0x2135, 0x40433 << 32, 0)]]),
            ("spr energy-pkg", [[(40, 2, 0, 0)]]),
            ("zen4 l3_lookup_state.l3_miss:coreid=0", [[(50, 3 << 56 | 1 << 46 | 0x104, 0, 0)]]),
            ("zen4 umc_cas_cmd.rd", [[(70, 0x10A, 0, 0)], [(71, 0x10A, 0, 0)]]),
            ("zen5 ibs_op", [[(60, 0, 0, 0)]]),
        ]
        for request, want in rows:
            with self.subTest(request=request):
                self.assertEqual(self.opened(request), want)

    def test_perf_samples_with_ibs_unless_the_kernel_lacks_the_latency(self):
        request = "zen5 ibs_op:cnt_ctl:ldlat=256:period=65536"
        record = ["record", "-B", "-N", "--per-thread", "-o", self.folder / "perf.data"]
        self.assertIn([(60, 1 << 19, 256, 65536)], self.opened(request, record))
        (self.folder / "bus/event_source/devices/ibs_op/format/ldlat").unlink()
        self.assertEqual(self.opened(request, record), [])

    def test_a_given_folder_is_a_units_only_if_that_is_the_pmu(self):
        encode = "pfmx encode --format perf UNC_M_CAS_COUNT.RD --perf-pmu "
        self.assertEqual(self.output(encode + "uncore_type_6 --pmu spr_unc_imc1"),
                         "uncore_type_6_1/config=0xcf05/\n")
        self.assertEqual(self.output(encode + "cpu --pmu spr"), "uncore_imc/config=0xcf05/\n")

    def test_a_note_gives_the_scale(self):
        note = run("pfmx encode --format perf --pmu skx energy-pkg").stderr
        self.assertEqual(float(re.search(r"by (\S+) to get\s+Joules", note)[1]), 2 ** -32)


class Wrmsr(ExportTest):
    def writes(self, request, **variables):
        """Run the lines with tools that only report: the CPUs, and ADDRESS=VALUE in order."""
        script = ('wrmsr() { printf "%s %s %#x 0x%x\\n" "$@"; }; rdmsr() { echo 0x1801; }\n'
                  + self.output(f"pfmx encode --format wrmsr {request}"))
        done = subprocess.run(["/bin/sh", "-c", script], capture_output=True, text=True,
                              env={"PATH": str(self.folder)} | variables)
        calls = re.findall(r"^-p (\d+) 0x(\w+) 0x(\w+)$", done.stdout, re.M)
        self.assertEqual(len(calls), done.stdout.count("\n"))
        return {cpu for cpu, _, _ in calls}, " ".join(f"{a}={v}" for _, a, v in calls)

    def test_the_order_is_safe(self):
        rows = [
            (f"skl cycles {OFFCORE}",
             "38f=0 38d=0 186=0 30a=0 c1=0 1a6=10002 38d=a0 186=5101b7 38f=200000001"),
            ("skl L2_RQSTS.MISS --lacks global-control", "186=0 c1=0 186=513f24"),
            # Slots is cleared before the register of its shares, which has enable bit 48.
            ("icl topdown-retiring topdown-be-bound",
             "38f=0 38d=0 30c=0 329=0 390=1000000000000 38d=a000 38f=1000800000000"),
            # A pair's odd counter and odd select come before the even ones.
            ("zen4 r3", "c0000301=0 c0010200=0 c0010202=0 c0010203=0 c0010201=0 "
                        "c0010202=f004000ff c0010200=510003 c0000301=3"),
            ("zen4 r3:period=1000", "c0000301=0 c0010200=0 c0010202=0 c0010203=ffff "
             "c0010201=fffffffffc18 c0000302=1 c0010202=f004000ff c0010200=510003 c0000301=3"),
            # A preload goes to the full-width alias, and the other counters get 0.
            ("skl rc4:period=1000 rc5", "38f=0 186=0 187=0 4c1=fffffffffc18 c2=0 390=1 "
                                        "186=5100c4 187=5100c5 38f=3"),
            ("skl rc4:period=1000 --lacks full-width",
             "38f=0 186=0 c1=fffffffffc18 390=1 186=5100c4 38f=1"),
            # DEBUGCTL reads as 0x1801 here, and keeps its other bits.
            ("spr rc4 --lbr", "38f=0 1d9=1001 186=0 14ce=0 c1=0 390=400000000000000 14cf=20 "
                              "186=5100c4 14ce=7f0005 1d9=1801 38f=1"),
            ("slm --lbr", "1d9=1000 " + "".join(f"4{k}=0 6{k}=0 " for k in range(8))
             + "1c8=1 1d9=1801"),
            ("zen2 cycles:mg --reserve 0", "c0010202=0 c0010203=0 c0010202=10000510076"),
            # The first select's enable bit starts both counters.
            ("p6 r79 rc0", "186=0 187=0 c1=0 c2=0 187=1100c0 186=510079"),
            ("p6 r12", "186=0 187=0 c2=0 187=110012 186=400000"),
            # The ESCR comes before the CCCR, which starts the counter.
            ("netburst instr_retired:NBOGUSNTAG", "36c=0 30c=0 3b8=4000204 36c=4039000"),
            # A box's filter comes before its control.
            ("skx_unc_cha3 UNC_CHA_TOR_INSERTS.IA_MISS_DRD", "e31=0 e38=0 e36=40433 e31=402135"),
            ("skx skx_unc_cha1::r0 skx_unc_cha2::r0",
             "e11=0 e21=0 e18=0 e28=0 e11=400000 e21=400000"),
            # Two units share one global enable, and an energy counter is not written.
            ("skl cycles skl_unc_cbo7::r8834 UNC_CLOCK.SOCKET energy-pkg",
             "38f=0 e01=0 38d=0 f70=0 394=0 30a=0 f76=0 395=0 38d=a0 f70=408834 394=400000 "
             "38f=200000000 e01=20000000"),
            ("zen4_unc_umc1 umc_cas_cmd.rd", "c0010808=0 c0010809=0 c0010808=8000010a"),
        ]
        for request, want in rows:
            with self.subTest(request=request):
                self.assertEqual(self.writes(f"--pmu {request}"), ({"0"}, want))

    def test_comments_say_what_else_must_hold(self):
        encode = "pfmx encode --format wrmsr --pmu "
        self.assertIn("# SVM is needed", self.output(encode + "zen4 cycles:H"))
        self.assertNotIn("SVM", self.output(encode + "zen4 cycles:GH"))
        self.assertEqual(re.findall(r"^# The sibling .* counter (\d) off",
                                    self.output(encode + LEAKY), re.M), ["1"])

    def test_comments_say_how_to_read(self):
        encode = "pfmx encode --format wrmsr --pmu "
        self.assertIn("# rdmsr -f 31:24 0x329 reads", self.output(encode + "icl topdown-be-bound"))
        self.assertRegex(self.output(encode + "core rc4:period=9"),
                         r"# rdmsr 0xc1 .* modulo 2\^40\n# rdmsr 0x38e .* bits 0x1\n\Z")
        self.assertIn("once its top bit is 0", self.output(encode + "zen3 cycles:period=9"))
        self.assertIn("multiply it by 2", self.output(encode + "skl topdown-total-slots"))
        self.assertEqual(self.writes("--pmu p6 \"r79/name='; wrmsr \\\\'/\""),
                         self.writes("--pmu p6 r79"))

    def test_free_running_counters_are_only_read(self):
        encode = "pfmx encode --format wrmsr --pmu "
        self.assertRegex(self.output(encode + "spr_unc_iio_free_running1 bw_in_port0"),
                         r"\A# rdmsr 0x3810 .* modulo 2\^48; one count is 1/32768 MiB\n\Z")
        self.assertRegex(self.output(encode + "skx energy-pkg"),
                         r"\A# rdmsr 0x611 .* modulo 2\^32; .* not in perf's\n\Z")

    def test_a_hybrid_assumes_no_cpu(self):
        self.assertEqual(self.writes("--pmu alderlake UNC_CLOCK.SOCKET")[0], {"0"})
        self.assertEqual(self.writes("--pmu adl_grt cycles"), (set(), ""))
        self.assertEqual(self.writes("--pmu adl_grt cycles", CPU="16")[0], {"16"})
        self.assertEqual(self.writes("--pmu alderlaken cycles")[0], {"0"})
        self.assertEqual(self.writes("--pmu adl_grt cycles --cpu 17")[0], {"17"})


class Header(ExportTest):
    PROGRAM = r"""
        #include "set.h"
        #include "set.h"
        #include <stdio.h>
        #define SHOW(name, number, address, value) \
            printf("%s %x %x %llx\n", #name, number, address, value);
        int main(void) { SET_PMCS(SHOW) SET_PMDS(SHOW) SET_ENABLES(SHOW) BODY return 0; }
    """

    def printed(self, request, body="", registers=True):
        header = self.output(f"pfmx encode --format c --prefix SET --pmu {request}")
        (self.folder / "set.h").write_text(header)
        program = self.PROGRAM if registers else re.sub(r"SET_\w+\(SHOW\)", "", self.PROGRAM)
        (self.folder / "main.c").write_text(program.replace("BODY", body))
        subprocess.run([*shlex.split(os.environ.get("DOCS_CC", "cc")), "-std=c99", "-pedantic",
                        "-Wall", "-Wextra", "-Werror", "main.c"], cwd=self.folder, check=True)
        return subprocess.check_output(self.folder / "a.out", text=True).splitlines()

    def test_it_has_the_registers_and_the_attr(self):
        body = r"""printf("%s %d %s %d %x %x %llx %llx %d%d%d%d%d %d %d\n", SET_PMU,
            SET_EVENT_COUNT, SET_EVENT1_NAME, SET_EVENT0_COUNTER, SET_EVENT0_ADDRESS,
            SET_EVENT0_RDPMC, SET_EVENT1_CONFIG, SET_EVENT1_CONFIG1, SET_EVENT1_EXCLUDE_USER,
            SET_EVENT1_EXCLUDE_KERNEL, SET_EVENT1_EXCLUDE_HV, SET_EVENT1_EXCLUDE_HOST,
            SET_EVENT1_EXCLUDE_GUEST, SET_EVENT1_PRECISE_IP, SET_NEEDS_PEBS_BUFFER);"""
        self.assertEqual(self.printed(f"skl cycles {OFFCORE}", body), [
            "FIXED_CTRL 10 38d a0", "PERFEVTSEL0 0 186 5101b7", "OFFCORE_RSP0 13 1a6 10002",
            "FIXED_CTR1 11 30a 0", "PMC0 0 c1 0", "PERF_GLOBAL_CTRL ffffffff 38f 200000001",
            "skl 2 OFFCORE_RESPONSE:DEMAND_RFO.ANY_RESPONSE:u 17 30a 40000001 1b7 10002 01100 0 0"])

    def test_the_steps_are_in_the_safe_order(self):
        body = r"""
            #define PUT(name, number, address, value) printf("%s=%llx\n", #name, value);
            #define OR(name, number, address, value) printf("%s|%llx\n", #name, value);
            #define MASK(name, number, address, value) printf("%s&~%llx\n", #name, value);
            SET_STOP(PUT, MASK) SET_LOAD(PUT) SET_START(PUT, OR)"""
        rows = [
            ("icl rc4:p:period=1000",
             "PERF_GLOBAL_CTRL=0 PERFEVTSEL0=0 PEBS_ENABLE=0 PMC0=fffffffffc18 "
             "PERF_GLOBAL_OVF_CTRL=4000000000000001 PEBS_DATA_CFG=0 PERFEVTSEL0=4004100c4 "
             "PEBS_ENABLE=1 PERF_GLOBAL_CTRL=1"),
            ("ptl_cgc rc4:p --lbr",
             "PERF_GLOBAL_CTRL=0 DEBUGCTL&~800 PERFEVTSEL0=0 PMC0_CFG_C=0 LBR_CTL=0 PMC0=0 "
             "PERF_GLOBAL_OVF_CTRL=440000000000000 LBR_DEPTH=20 PERFEVTSEL0=4100c4 "
             "PMC0_CFG_C=8000000000000000 LBR_CTL=7f0005 DEBUGCTL|800 PERF_GLOBAL_CTRL=1"),
            ("arm_n1 r8:period=1000 r3 --reserve 0",
             "PMCNTENCLR_EL0=6 PMINTENCLR_EL1=6 PMEVCNTR1_EL0=fffffc18 PMEVCNTR2_EL0=0 "
             "PMOVSCLR_EL0=2 PMEVTYPER1_EL0=80000008 PMEVTYPER2_EL0=80000003 PMINTENSET_EL1|2 "
             "PMCNTENSET_EL0|6 PMCR_EL0|41"),
            ("skx rc4 UNC_M_CAS_COUNT.RD",
             "PERF_GLOBAL_CTRL=0 PERFEVTSEL0=0 PMC0=0 PERFEVTSEL0=5100c4 PERF_GLOBAL_CTRL=1"),
        ]
        for request, want in rows:
            with self.subTest(request=request):
                self.assertEqual(self.printed(request, body, registers=False), want.split())

    def test_there_are_no_steps_that_would_do_harm(self):
        for request in "skl cycles --reserve 0", "power10 cycles", "arm_ac32 cycles":
            with self.subTest(request=request):
                self.assertNotIn("_STOP", self.output(f"pfmx encode --format c --pmu {request}"))

    def test_it_has_what_an_interrupt_needs(self):
        body = r"""
            #define AT(name, number, address, value) printf("%x %llx\n", address, value);
            SET_OVERFLOW_STATUS(AT) SET_OVERFLOW_CLEAR(AT)
            #ifndef SET_EVENT0_PRELOAD
            printf("%llx %x %d %d\n", SET_EVENT1_PRELOAD, SET_EVENT1_WRITE_ADDRESS,
                   SET_EVENT1_OVERFLOW_BIT, SET_EVENT0_WIDTH);
            #endif
        """
        self.assertEqual(self.printed("slm rc4 rc5:period=1000", body, registers=False),
                         ["38e 2", "390 2", "fffffffc18 4c2 1 40"])
        body = r"""printf("%d %d\n", SET_EVENT0_WIDTH, SET_EVENT1_WIDTH);"""
        self.assertEqual(self.printed("arm_n1 cycles r8", body, registers=False), ["64 32"])

    def test_units_have_lists_of_their_own(self):
        body = r"""
            #define UNIT(unit, box, space, name, number, address, value) \
                printf("%s %d %s %x %llx\n", #unit, box, #space, address, value);
            SET_UNIT_PMCS(UNIT) SET_UNIT_PMDS(UNIT) SET_UNIT_ENABLES(UNIT)
            printf("%s %s %d %x\n", SET_EVENT0_UNIT, SET_EVENT0_SPACE, SET_EVENT3_BOX,
                   SET_EVENT3_ADDRESS);"""
        request = "skx UNC_M_CAS_COUNT.RD cycles skx_unc_cha1::r0 skx_unc_cha2::r0"
        self.assertEqual(self.printed(request, body), [
            "FIXED_CTRL 10 38d a0", "FIXED_CTR1 11 30a 0",
            "PERF_GLOBAL_CTRL ffffffff 38f 200000000",
            "skx_unc_cha 1 MSR e11 400000", "skx_unc_cha 2 MSR e21 400000",
            "skx_unc_imc -1 PCI d8 400304", "skx_unc_cha 1 MSR e18 0", "skx_unc_cha 2 MSR e28 0",
            "skx_unc_imc -1 PCI a0 0", "skx_unc_imc PCI 2 e28"])

    def test_perfs_scale_of_energy_is_not_the_registers(self):
        body = r"""printf("%a %s\n", SET_EVENT0_SCALE, SET_EVENT0_SCALE_UNIT);"""
        for request, want in (("skx_unc_imc cas_count_read", "0x1p-14 MiB"),
                              ("skx --rules linux energy-pkg", "0x1p-32 Joules")):
            self.assertEqual(self.printed(request, body, registers=False), [want])
        header = self.output("pfmx encode --format c --pmu skx energy-pkg")
        self.assertIn("EVENT0_PERF_SCALE ", header)
        self.assertNotIn("EVENT0_SCALE", header)

    def test_it_says_what_else_must_hold(self):
        body = r"""printf("%d %x %d\n", SET_NEEDS_SVM, SET_SIBLING_IDLE,
            SET_EVENT0_EXCLUDE_GUEST);"""
        self.assertEqual(self.printed("zen4 cycles:H", body)[-1], "1 0 1")
        self.assertEqual(self.printed(LEAKY, body)[-1], "0 2 0")

    def test_an_added_event_goes_by_its_code(self):
        body = r"""printf("%d %s %d %llx\n", SET_EVENT_COUNT, SET_EVENT1_NAME, SET_EVENT1_ADDED,
            SET_EVENT1_CONFIG);"""
        self.assertEqual(self.printed(f"spr {LATENCY}:k", body)[-1], "2 r8203:k 1 8203")

    def test_an_attr_that_linux_would_miscount_is_left_out(self):
        body = '\n#if !defined SET_EVENT0_CONFIG && SET_EVENT1_CONFIG\nputs("left out");\n#endif\n'
        self.assertEqual(self.printed("zen3 ls_alloc_mab_count cycles", body)[-1], "left out")

    def test_it_holds_what_encode_gives_on_every_family(self):
        ranges = "--code-range start=0x4000,end=0x4400 --data-range start=0x8000,end=0x9000"
        rows = [("arm_n1 cycles r8", ""), ("netburst replay_event:NBOGUS:L1_LD_MISS", ""),
                ("amd64_fam15h --ibs-op period=4096", ""), ("zen5 r3 cycles", ""),
                (f"itanium2 {ranges} LOADS_RETIRED", "SET_IBRS(SHOW) SET_DBRS(SHOW)")]
        for request, body in rows:
            with self.subTest(request=request):
                answer = self.answer(f"pfmx encode --json --pmu {request}")
                lines = [line.split() for line in self.printed(request, body)]
                want = [(row["name"], int(row.get("value", "0"), 16))
                        for row in answer["pmcs"] + answer["pmds"] + answer["enable"]]
                self.assertEqual([(line[0], int(line[3], 16)) for line in lines[:len(want)]], want)
                self.assertEqual({line[0][:3] for line in lines[len(want):]},
                                 {"IBR", "DBR"} if body else set())

    def test_top_down_fields_share_a_register(self):
        body = r"""printf("%d %x %x\n", SET_EVENT1_SHIFT, SET_EVENT1_ADDRESS, SET_EVENT1_RDPMC);"""
        self.assertEqual(self.printed("icl topdown-retiring topdown-be-bound", body), [
            "FIXED_CTRL 10 38d a000", "PERF_METRICS 80 329 0", "FIXED_CTR3 13 30c 0",
            "PERF_GLOBAL_CTRL ffffffff 38f 1000800000000", "24 329 20000000"])

    def test_under_linuxs_rules_it_has_attrs_alone(self):
        body = r"""
            #if !defined SET_PMCS && !defined SET_EVENT0_COUNTER
            printf("%d %llx %d %d %d %d %llu\n", SET_EVENT_COUNT, SET_EVENT1_CONFIG,
                SET_EVENT2_LEADER, SET_EVENT0_TYPE, SET_EVENT2_TYPE, SET_EVENT0_LEADER,
                SET_EVENT0_SAMPLE_PERIOD);
            #endif
        """
        request = "icl --rules linux cycles/period=1000/ '{cs,topdown-retiring}'"
        self.assertEqual(self.printed(request, body, registers=False), ["4 400 1 4 1 0 1000"])

    def test_a_label_stays_a_string(self):
        label = r'a" */ \ ??/'
        event = shlex.quote(f"cycles/name='{label}'/")
        self.assertEqual(self.printed(f"skl {event}", "puts(SET_EVENT0_LABEL);")[-1], label)

    def test_a_long_header_is_whole(self):
        events = " ".join(f"r{code:x}" for code in range(0x40, 0x5F))
        self.assertEqual(len(self.printed(f"arm_pmuv3 --counters 31 {events}")), 2 * 31 + 2)

    def test_the_default_prefix_names_the_pmu(self):
        self.assertIn("#define PFMX_ADL_GLC_EVENT_COUNT 1\n",
                      self.output("pfmx encode --format c --pmu adl_glc cycles"))


class Refusals(CommandTest):
    def test_nothing_is_printed(self):
        rows = [
            ("encode --pmu arm_n1 --format wrmsr cycles", REFUSED, "not programmed through MSRs"),
            ("encode --pmu skx --format wrmsr UNC_M_CAS_COUNT.RD", REFUSED, "PCI configuration"),
            ("encode --pmu spr --format wrmsr UNC_M_CAS_COUNT.RD", REFUSED, "mapped in memory"),
            ("encode --pmu spr --format wrmsr UNC_P_CLOCKTICKS", REFUSED, "no fixed addresses"),
            ("encode --pmu spr --format wrmsr UNC_CHA_CLOCKTICKS", REFUSED, "how many boxes"),
            ("encode --pmu zen4 --format wrmsr ibs_op:period=4096", REFUSED, "driver"),
            ("encode --pmu icx --format perf UNC_M2M_IMC_READS.ALL", REFUSED, "Linux drops"),
            ("encode --pmu gnr_unc_chacms --format perf r1", REFUSED, "no driver"),
            ("encode --pmu skx --format perf {skx_unc_cha1::r0,skx_unc_cha2::r0}", REFUSED,
             "span boxes"),
            ("encode --pmu skl --format c --prefix 'A B' cycles", REFUSED, "C identifier"),
            ("plan --pmu nhm --format perf r1 r2 r3 r4 r5 UNC_CLK_UNHALTED", REFUSED, "UNC_CLK"),
            ("encode --pmu alderlake --format c cycles", REFUSED, "adl_glc and adl_grt"),
            ("encode --pmu alderlake --format perf --perf-pmu cpu cycles", REFUSED, "several PMUs"),
            ("encode --pmu arm_n1 --format perf {armv8_pmuv3_0/r8/,r9,armv8_pmuv3_1/r8/}", REFUSED,
             "which no group spans"),
            ("encode --pmu arm_n1 --format perf --perf-pmu armv8_pmuv3_0 armv8_pmuv3_1/r8/",
             REFUSED, "names one folder"),
            ("encode --pmu skl --format perf duration_time/name=x/", REFUSED, "on a tool event"),
            ("encode --pmu skl --format perf user_time/call-graph=no/", REFUSED, "on a tool event"),
            ("encode --pmu skl --format perf cycles/period=0x8000000000000000/", REFUSED,
             "of 64 bits"),
            ("encode --pmu skl --format wrmsr --rules linux cycles", REFUSED, "hardware's rules"),
            ("encode --pmu skl --format perf --rules hardware cycles", WRONG_USAGE, "Linux's"),
            ("encode --pmu skl --format xml cycles", WRONG_USAGE, "perf, wrmsr, c"),
            ("plan --pmu skl --format c cycles", WRONG_USAGE, "perf"),
            ("encode --pmu skl --format c --json cycles", WRONG_USAGE, "not both"),
            ("encode --pmu skl --cpu 1 cycles", WRONG_USAGE, "needs --format wrmsr"),
            ("encode --pmu skl --format perf --prefix A cycles", WRONG_USAGE, "needs --format c"),
            ("plan --pmu skl --perf-pmu cpu cycles", WRONG_USAGE, "needs --format perf"),
        ]
        for line, status, words in rows:
            with self.subTest(line=line):
                self.assertEqual(self.assert_fails(f"pfmx {line}", status, words).stdout, "")


class OtherHeaders(ExportTest):
    def expanded(self, request, text):
        """What the C preprocessor makes of some text after the header."""
        header = self.output(f"pfmx encode --format c --prefix P --pmu {request}")
        source = header + "#define X(name, number, address, value) name address value\n" + text
        return subprocess.run(["cc", "-E", "-P", "-"], input=source, text=True, check=True,
                              capture_output=True).stdout.strip()

    def test_the_lists_of_registers(self):
        rows = [
            ("riscv_sifive_u74 cycles instructions", "P_INHIBITS(X)",
             "mcountinhibit 0x320u 0x5ull"),
            ("riscv_sifive_u74 cycles", "P_ENABLES(X)", "P_ENABLES(X)"),
            ("riscv_qemu r2:u:k:h:mh", "P_PMCS(X)", f"mhpmevent3 0x323u {3 << 58 | 2:#x}ull"),
            ("cpum_cf_z16 cycles cycles:u", "P_ENABLES(X)", "LCCTL 0xffffffffu 0x60006ull"),
            ("cpum_cf_z16 cycles r0", "P_PMDS(X)", "CPU_CYCLES 0xffffffffu 0x0ull"),
            ("cpum_cf_z16 r4d", "P_EVENT0_COUNTER P_EVENT0_ADDRESS", "77 P_EVENT0_ADDRESS"),
            ("apple_m4 cycles", "P_ENABLES(X) P_EVENT0_CONFIG",
             "PMCR0 0xffffffffu 0x1ull P_EVENT0_CONFIG"),
        ]
        for request, text, want in rows:
            with self.subTest(request=request, text=text):
                self.assertEqual(self.expanded(request, text), want)
