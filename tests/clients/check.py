"""Whatever a client shows or asks of the kernel with Debian's libpfm4, it must with ours."""

import tomllib
import unittest
from functools import cache
from pathlib import Path

from clients import BUILD, Library

# Every core PMU of pfmx that Debian's x86-64 library has too.
PMUS = """
    netburst netburst_p core nhm nhm_ex wsm wsm_dp snb snb_ep ivb ivb_ep hsw hsw_ep bdw bdw_ep skl
    skx clx icl icx spr atom slm glm tmt knl knm amd64_k7 amd64_k8_revb amd64_k8_revc amd64_k8_revd
    amd64_k8_reve amd64_k8_revf amd64_k8_revg amd64_fam10h_barcelona amd64_fam10h_shanghai
    amd64_fam10h_istanbul amd64_fam15h_interlagos amd64_fam17h_zen1 amd64_fam17h_zen2
    amd64_fam19h_zen3 amd64_fam19h_zen4
""".split()

DIFFERENCES = tomllib.loads(Path(__file__).with_name("differences.toml").read_text())


@cache
def differences_on(pmu):
    return {name: difference for pmus, rows in DIFFERENCES.items() if pmu in pmus.split()
            for name, difference in rows.items()}


def is_gone(pmu, name):
    return "gone" in (differences_on(pmu).get(name), differences_on(pmu).get(name.split(":")[0]))


def debian(pmu):
    return Library(None, pmu)


def ours(pmu):
    return Library(BUILD, pmu)


native_events = cache(Library.native_events)
presets = cache(Library.presets)


def listed(library):
    """EVENT, EVENT:MASK and EVENT:modifier=0, for all that papi_native_avail shows."""
    return [event + suffix for event, attributes in native_events(library).items()
            for suffix in ["", *(f":{attribute}" for attribute in attributes)]]


class Loading(unittest.TestCase):
    def test_each_client_loads_the_library_under_test(self):
        for client in "papi_avail", "papi_native_avail", "papi_command_line", "llvm-exegesis-14":
            with self.subTest(client=client):
                ldd = "sh", "-c", f'ldd "$(command -v {client})"'
                self.assertIn(f"=> {BUILD}/libpfm.so.4 ", ours(None).run(*ldd))
                self.assertRegex(debian(None).run(*ldd), r"=> (/usr)?/lib/\S*libpfm.so.4 ")


class Papi(unittest.TestCase):
    def assert_same_requests(self, pmu, debians):
        got, faults = ours(pmu).requests_for(debians), []
        for name, request in debians.items():
            difference = differences_on(pmu).get(name, {})
            if difference == "refused" or is_gone(pmu, name):
                continue
            if name not in got:
                faults.append(f"{name}: refused")
                continue
            faults += [f"{name}: {field} is {got[name][field]:#x}, not {value:#x}"
                       for field, value in (request | difference).items()
                       if got[name][field] != value]
        if faults:
            self.fail("\n".join([f"{len(faults)} differences", *faults[:20]]))

    def test_every_event_mask_and_modifier_is_listed(self):
        for pmu in PMUS:
            with self.subTest(pmu=pmu):
                want = {name for name in listed(debian(pmu)) if not is_gone(pmu, name)}
                self.assertTrue(want)
                self.assertEqual(sorted(want - set(listed(ours(pmu)))), [])

    def test_every_preset_is_made_of_the_same_events(self):
        compared = 0
        for pmu in PMUS:
            with self.subTest(pmu=pmu):
                (want_counters, want), (counters, got) = presets(debian(pmu)), presets(ours(pmu))
                self.assertGreaterEqual(counters, want_counters)
                self.assertEqual({name: got.get(name) for name in want}, want)
                compared += len(want)
        self.assertGreater(compared, 1000)

    def test_every_name_asks_the_same_of_the_kernel(self):
        for pmu in PMUS:
            with self.subTest(pmu=pmu):
                names = {name for name in listed(debian(pmu)) if "=" not in name}
                names.update(*(events for _, events in presets(debian(pmu))[1].values()))
                want = debian(pmu).requests_for(sorted(names))
                self.assertGreater(len(want), len(names) / 2)
                self.assert_same_requests(pmu, want)

    def test_every_modifier_asks_the_same_of_the_kernel(self):
        # PAPI overrides the levels and the guest bits unless they are written with "=".
        perf = ("u k u=1 k=1 u=0:k=1 u=1:k=1 mg=1 mh=1 mg=1:mh=1 period=1000 freq=100 excl pinned "
                "cpu=0 ")
        for pmu, event, modifiers in [
            ("core", "INST_RETIRED:ANY_P", perf + "e:c=1 i c=255 precise=1"),
            ("skl", "L2_RQSTS:MISS", perf + "e:c=1 i c=0x10 t intx intxcp"),
            ("skl", "MEM_TRANS_RETIRED:LOAD_LATENCY", "ldlat=3 ldlat=65535 ldlat=32:precise=2"),
            ("skl", "FRONTEND_RETIRED:IDQ_4_BUBBLES", "fe_thres=1 fe_thres=4095"),
            ("skl", "OFFCORE_RESPONSE_1:DMND_RFO", "DMND_DATA_RD:L3_MISS:SNP_ANY:u"),
            ("spr", "BR_MISP_RETIRED:COND", perf + "e:c=1 i:c=3 precise=3"),
            ("amd64_fam19h_zen4", "RETIRED_INSTRUCTIONS", perf + "e i c=7 h"),
            ("netburst", "instr_retired:NBOGUSNTAG", "u k e cmpl thr=5"),
        ]:
            with self.subTest(pmu=pmu, event=event):
                names = [f"{event}:{modifier}" for modifier in modifiers.split()]
                want = debian(pmu).requests_for(names)
                self.assertEqual(list(want), names)
                self.assert_same_requests(pmu, want)

    def test_a_set_of_events_is_counted(self):
        for pmu, *names in [
            ("core", "PAPI_TOT_CYC", "PAPI_L1_TCM", "L2_LINES_IN:SELF:k"),
            ("skl", "PAPI_TOT_INS", "PAPI_DP_OPS", "skl::L2_RQSTS:MISS:u"),
            ("spr", "UNHALTED_CORE_CYCLES", "OCR:DEMAND_DATA_RD_L3_MISS"),
            ("amd64_fam17h_zen2", "PAPI_TOT_CYC", "PAPI_BR_MSP", "RETIRED_UOPS"),
            ("amd64_fam19h_zen4", "CYCLES_NOT_IN_HALT", "RETIRED_INSTRUCTIONS:u"),
        ]:
            with self.subTest(pmu=pmu):
                want = debian(pmu).counts(*names)
                self.assertEqual(want[0], names)
                self.assertEqual(ours(pmu).counts(*names), want)

    def test_the_host_loses_no_event(self):
        self.assertLessEqual(set(native_events(debian(None))), set(native_events(ours(None))))

    def test_processors_and_names_that_libpfm4_lacks(self):
        """The codes are those of Intel's and AMD's event lists."""
        for pmu, name, config in [
            ("skl", "BR_INST_RETIRED:COND_NTAKEN", 0x10C4),
            ("gnr", "L2_RQSTS:MISS", 0x3F24),
            ("srf", "LONGEST_LAT_CACHE:MISS", 0x412E),
            ("amd64_fam1ah_zen5", "RETIRED_BRANCH_INSTRUCTIONS", 0xC2),
        ]:
            with self.subTest(pmu=pmu):
                self.assertIn(name, listed(ours(pmu)))
                counted, requests = ours(pmu).counts(name)
                self.assertEqual((counted, requests[-1]["config"]), ([name], config))


class Exegesis(unittest.TestCase):
    def test_it_measures_with_the_same_events(self):
        for cpu, pmu in [
            ("core2", "core"), ("silvermont", "slm"), ("knl", "knl"), ("sandybridge", "snb"),
            ("haswell", "hsw"), ("skylake", "skl"), ("skylake-avx512", "skx"),
            ("icelake-server", "icx"), ("bdver2", "amd64_fam15h_interlagos"),
            ("znver1", "amd64_fam17h_zen1"), ("znver2", "amd64_fam17h_zen2"),
            ("znver3", "amd64_fam19h_zen3"),
        ]:
            for mode in "latency", "uops":
                with self.subTest(cpu=cpu, mode=mode):
                    keys, requests = debian(pmu).measurements(cpu, mode)
                    self.assertTrue(keys and requests)
                    self.assertEqual(ours(pmu).measurements(cpu, mode), (keys, requests))


if __name__ == "__main__":
    unittest.main()
