"""Checks a list of encodings. Run it with "python3 -m unittest test_encodings", or with pytest."""

import unittest

import pfmx

# A PMU, an event, and perf's config for it. The codes are those of the vendors' event lists.
ENCODINGS = [
    ("skl", "L2_RQSTS.MISS", 0x3F24),
    ("skl", "CYCLE_ACTIVITY.STALLS_MEM_ANY", 0x140014A3),
    ("spr", "UNC_M_CAS_COUNT.RD", 0xCF05),
    ("zen4", "ex_ret_brn", 0xC2),
    ("arm_n1", "L1D_CACHE_REFILL", 0x03),
]


class Encodings(unittest.TestCase):
    def test_each_event_has_its_code(self) -> None:
        for pmu, event, config in ENCODINGS:
            with self.subTest(pmu=pmu, event=event):
                self.assertEqual(pfmx.encode(event, pmu).events[0].perf.config, config)

    def test_two_events_that_need_one_counter_take_two_runs(self) -> None:
        events = ["L1D_PEND_MISS.PENDING", "CYCLE_ACTIVITY.STALLS_L1D_PENDING"]
        with self.assertRaises(pfmx.Error) as caught:
            pfmx.encode(events, pmu="hsw")
        self.assertEqual(caught.exception.status, "no_assignment")
        self.assertEqual(len(pfmx.plan(events, pmu="hsw").runs), 2)


if __name__ == "__main__":
    unittest.main()
