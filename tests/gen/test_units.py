"""The generator, on a small table of units outside the cores."""

from gen.__main__ import main
from gen.catalog import Catalog
from tests.gen.scratch import ScratchTest, run_main
from tests.gen.test_generator import FILES as CORE_FILES

UNITS, GLOSSARY = "events/uncore/toy.toml", "events/glossary/uncore.toml"
COMMON = "events/families/uncore.toml"

FILES = {
    UNITS: """\
cpus = ["toy"]
source = "a test"

[unit.toy_unc_cha]
aliases = ["toy_cache"]
kind = "counters"
linux_pmu = "uncore_cha"
boxes = 3
counter_width = 48
enable = 0x400000
general = 2
space = "msr"
fields = { code = "0-7", umask = "8-15,32-39", edge = "18", thresh = "24-31" }
fixed = { width = 48, control = 0x120, counter = 0x121 }
registers = { control = [0x100, 0x101], counter = [0x108, 0x109], box_stride = 0x10 }
counter_limits = { 0x36 = "0" }

[[unit.toy_unc_cha.filters]]
fields = { filter_state = "4-7", filter_nid = "32-33" }
used_by = [{ mask = 0xff, value = 0x34 }]

[unit.toy_unc_cha.event]
UNC_CLOCK = { code = 0xff, counters = "16" }
UNC_WAITS = { code = 0x36 }

[unit.toy_unc_cha.event.UNC_LOOKS]
code = 0x34
mask.NEAR = { umask = 0x301, filter_state = 5 }
mask.FAR = { umask = 0x2, box = 2 }

[unit.toy_rapl]
kind = "energy"
boxes = 1
general = 3
fields = { code = "0-7" }
event.HEAT = { code = 2, counters = "1", scale = 0.5, scale_unit = "Joules", also = ["energy-all"] }

[unit.toy_ibs_op]
kind = "ibs"
boxes = 1
general = 1
fields = { cnt_ctl = "19" }
period = { min = 0x90, max = 0xffff0, bits = "0-15" }
ldlat = { bits = "59-62" }
event.ibs_op = {}
""",
    GLOSSARY: """\
event.UNC_CLOCK.about = "Cycles of the box."
event.UNC_WAITS.about = "Requests that wait, added up each cycle."
event.HEAT.about = "Energy used."
event.ibs_op.about = "Samples of ops."

[event.UNC_LOOKS]
about = "Lookups in the cache."
mask.NEAR = "from this socket"
mask.FAR = "from another socket"
""",
}

CHA, RAPL, IBS = "unit.toy_unc_cha", "unit.toy_rapl", "unit.toy_ibs_op"
SECOND_FILTER = """[[unit.toy_unc_cha.filters]]
used_by = [{{ mask = 0xff, value = 0x35 }}]
fields = {{ {} }}
[unit.toy_unc_cha.event]"""
MANY_FIELDS = ", ".join(f'f{bit} = "{bit}"' for bit in range(40, 64))

# A text of the units' file, what replaces it, and how the message goes on after the file's name.
FAULTS = [
    ('["toy"]', '["top"]', "cpus: 'top' is not one of"),
    ('["toy"]', "[]", "cpus: takes 1 to 3 core PMUs"),
    ('["toy"]', '["toy", "tot", "toy", "tot"]', "cpus: takes 1 to 3 core PMUs"),
    ("counter_width", "width", f"{CHA}.width: unknown key"),
    ('"toy_cache"', '"plaything"', f"{CHA}.aliases: duplicate name plaything"),
    ('"toy_cache"', '"toy cache"', f"{CHA}: 'toy cache' does not match"),
    ('"toy_cache"', '"toy_unc_cha2"', f"{CHA}: toy_unc_cha2 is also the name of a box"),
    ('"energy"', '"heat"', f"{RAPL}.kind: 'heat' is not one of"),
    ("boxes = 3", "boxes = 256", f"{CHA}.boxes: 0x100 does not fit 8 bits"),
    ("general = 2", "general = 17", f"{CHA}.general: must be at most 16"),
    ("general = 1", "general = 2", f"{IBS}.general: must be at most 1"),
    ("general = 3", "general = 0", f"{RAPL}.general: the unit has no counter"),
    ("general = 3", "general = 3\nfixed = {}", f"{RAPL}.fixed: is only for"),
    ("counter_width = 48", "counter_width = 65", f"{CHA}.counter_width: must be at most 64"),
    ('edge = "18"', 'edge = "24"', f"{CHA}.fields.thresh: another field has bit 24"),
    ('edge = "18"', 'edge = "64"', f"{CHA}.fields.edge: there is no 64"),
    ('edge = "18"', 'edge = ""', f"{CHA}.fields.edge: has no bits"),
    ('edge = "18"', 'box = "18"', f"{CHA}.fields.box: the name is taken"),
    ('edge = "18"', MANY_FIELDS, f"{CHA}.fields: there are more than the engine has room for"),
    ('"8-15,32-39"', '"32-47"', f"{CHA}.fields.umask: must start in bits 8-15"),
    ("enable = 0x400000", "enable = 0x40000", f"{CHA}.enable: another field has bit 18"),
    ("enable = 0x400000", "default.edge = 2", f"{CHA}.default.edge: 0x2 does not fit 1 bits"),
    ('space = "msr"', "", f"{CHA}.space: missing"),
    ('space = "msr"', 'space = "port"', f"{CHA}.space: 'port' is not one of"),
    ("control = 0x120", "contol = 0x120", f"{CHA}.fixed.contol: unknown key"),
    ("[0x100, 0x101]", "[0x100]", f"{CHA}.registers.control: takes one address for each of the 2"),
    ("box_stride = 0x10", "filter = [1]", f"{CHA}.registers.filter: takes one address for each"),
    ("box_stride = 0x10", "box_offsets = [0, 1]", f"{CHA}.registers.box_offsets: takes one for"),
    ("box_stride = 0x10", "box_offsets = [1, 2, 3]", f"{CHA}.registers.box_offsets: takes one for"),
    ("box_stride = 0x10", "box_offsets = [0, 1, -257]",
     f"{CHA}.registers.box_offsets: -0x101 moves a register out"),
    ("box_stride = 0x10", "box_offsets = [0, 1, 0x80000000]",
     f"{CHA}.registers.box_offsets: 0x80000000 moves a register out"),
    ("box_stride = 0x10", "box_stride = 1, box_offsets = [0, 1, 2]",
     f"{CHA}.registers.box_offsets: cannot stand beside"),
    ("general = 3", "general = 3\nown_boxes.3 = {}", f"{RAPL}.own_boxes.3: unknown key"),
    ('0x36 = "0"', 'waits = "0"', f"{CHA}.counter_limits.waits: not an event code"),
    ('0x36 = "0"', '0x36 = "2"', f"{CHA}.counter_limits.0x36: there is no 2"),
    ('0x36 = "0"', '0x36 = ""', f"{CHA}.counter_limits.0x36: leaves no counter"),
    ('"32-33"', '"7-8"', f"{CHA}.filters[0].fields.filter_nid: another field has bit 7"),
    ("filter_nid", "edge", f"{CHA}.filters[0].fields.edge: the name is taken"),
    (f"[{CHA}.event]", SECOND_FILTER.format('other = "4"'),
     f"{CHA}.filters[1].fields.other: another field has bit 4"),
    (f"[{CHA}.event]", SECOND_FILTER.format('filter_nid = "9"'),
     f"{CHA}.filters[1].fields.filter_nid: the name is taken"),
    ("mask = 0xff,", "mask = 0x0f,", f"{CHA}.filters[0].used_by[0].value: no event can match it"),
    ("used_by = [{ mask = 0xff, value = 0x34 }]", "", f"{CHA}.filters[0].used_by: missing"),
    ("code = 0x36", "code = 0x136", f"{CHA}.event.UNC_WAITS.code: 0x136 does not fit 8 bits"),
    ("code = 0x36", "code = 0x36, inv = 1", f"{CHA}.event.UNC_WAITS.inv: unknown key"),
    ("code = 0x36", 'code = 0x36, counters = "1"', f"{CHA}.event.UNC_WAITS.counters: no counter"),
    ("code = 0x36", "code = 0x36, filter_nid = 1",
     f"{CHA}.event.UNC_WAITS.filter_nid: the event does not use this filter"),
    ("code = 0xff", "code = 0xfe", f"{CHA}.event.UNC_CLOCK.counters: the fixed counter takes"),
    ('"16"', '"0,16"', f"{CHA}.event.UNC_CLOCK.counters: the fixed counter takes"),
    ("box = 2", "box = 3", f"{CHA}.event.UNC_LOOKS.mask.FAR.box: must be at most 2"),
    ("mask.FAR", "mask.near", f"{CHA}.event.UNC_LOOKS.mask.near: duplicate name"),
    ("mask.FAR", "mask.AFAR", f"{CHA}.event: no description for UNC_LOOKS.AFAR"),
    ('counters = "1", ', "", f"{RAPL}.event.HEAT.counters: an event that cannot be programmed"),
    (', scale_unit = "Joules"', "", f"{RAPL}.event.HEAT.scale_unit: missing"),
    ("scale = 0.5", "scale = nan", f"{RAPL}.event.HEAT.scale: must be positive and finite"),
    ('"energy-all"', '"energy,all"', f"{RAPL}.event.HEAT.also: 'energy,all' does not match"),
    ("general = 3", "general = 3\nperiod = {}", f"{RAPL}.period: is only for"),
    ("max = 0xffff0", "max = 0x100000", f"{IBS}.period.max: must be at most 1048560"),
    ("min = 0x90", "min = 0x100000", f"{IBS}.period.min: must be at most 1048560"),
    ('bits = "0-15"', 'bits = "0-19"', f"{IBS}.period: another field has bit 19"),
    (', bits = "0-15"', "", f"{IBS}.period.bits: missing"),
    ('bits = "59-62"', 'bit = "59-62"', f"{IBS}.ldlat.bit: unknown key"),
]
COMMON_FAULTS = [
    ("[no_default]", "[no_defaults]", "no_defaults: unknown key"),
    ('cha = "Caching and home agent"', "", "title.cha: missing"),
    ('is = "edge"', 'is = "ledge"', "field.edge.is: 'ledge' is not one of"),
    ('is = "edge"', 'is = "cmask"', "field.thresh.is: another field of toy_unc_cha is cmask"),
    ("filter_nid = { least = 1", "filter_nid = { least = 4", "field.filter_nid.least: must be at"),
    ("filter_nid = { least = 1", "filter_nid = { most = 4", "field.filter_nid.most: must be at"),
]


class Units(ScratchTest):
    def setUp(self):
        super().setUp()
        for name, text in (CORE_FILES | FILES).items():
            self.write(name, text)
        self.output = self.folder / "output"

    def generate(self, *options):
        self.assertEqual(run_main(main, self.events, self.output, *options), (0, ""))
        return "".join(path.read_text() for path in sorted(self.output.iterdir()))

    def masks(self):
        catalog = Catalog(self.events)
        [event] = [e for e in catalog.units(catalog.pmus)[0].events if e.name == "UNC_LOOKS"]
        return {mask.name: mask for mask in event.masks}

    def test_a_fault_names_its_file_and_key(self):
        for name, faults in (UNITS, FAULTS), (COMMON, COMMON_FAULTS):
            original = (self.folder / name).read_text()
            for old, new, expected in faults:
                with self.subTest(expected):
                    self.assertIn(old, original)
                    path = self.write(name, original.replace(old, new, 1))
                    status, message = run_main(main, self.events, self.output)
                    self.assertIn(f"{path}: {expected}", message)
                    self.assertEqual((status, self.output.exists()), (1, False))
            self.write(name, original)

    def test_a_file_that_is_not_utf8_is_a_fault(self):
        (self.folder / UNITS).write_bytes(b"# \xff\n")
        self.assertIn("uncore/toy.toml: 'utf-8' codec", run_main(main, self.events, self.output)[1])

    def test_a_description_that_no_unit_uses_is_a_fault(self):
        self.write(GLOSSARY, FILES[GLOSSARY] + 'mask.GONE = "from nowhere"\n')
        status, message = run_main(main, self.events, self.output)
        self.assertEqual(status, 1)
        self.assertIn("UNC_LOOKS.mask.GONE", message)

    def test_a_value_spreads_over_its_field_and_a_filter_goes_to_config1(self):
        near = self.masks()["NEAR"].definition
        self.assertEqual((near.select, near.extra), (0x300000134, 0x50))

    def test_a_masks_description_follows_its_events(self):
        self.assertEqual("".join(self.masks()["FAR"].description),
                         "Lookups in the cache: from another socket.")

    def test_units_come_with_their_core_pmu_unless_they_are_left_out(self):
        for options, count in ([], 3), (["--pmus", "toy"], 3), (["--pmus", "tot"], 0), (
                ["--without-uncore"], 0):
            with self.subTest(options):
                text = self.generate(*options)
                self.assertIn(f"#define UNIT_COUNT {count}\n", text)
                self.assertEqual("UNC_LOOKS" in text or "Lookups in" in text, count > 0)

    def test_a_bom_and_crlf_change_nothing(self):
        expected = self.generate()
        for name, text in FILES.items():
            self.write(name, "\ufeff" + text.replace("\n", "\r\n"))
        self.assertEqual(self.generate(), expected)
