/*
 * Each model and revision finds its PMU. These identities are built from the vendors' lists of
 * models; none was recorded from a machine.
 */
#include "host/detected.h"
#include "host/host.h"

static const struct model {
    const char *pmu;
    enum pfmx_vendor vendor;
    unsigned family;
    const char *models, *steppings; /* in decimal; NULL for any stepping */
    unsigned core_type, native_model;
} models[] = {
    { "ppro", INTEL, 6, .models = "1" },
    { "pii", INTEL, 6, .models = "3 5 6" },
    { "p6", INTEL, 6, .models = "7 8 10 11" },
    { "pm", INTEL, 6, .models = "9 13" },
    { "coreduo", INTEL, 6, .models = "14" },
    { "core", INTEL, 6, .models = "15 22 23 29" },
    { "atom", INTEL, 6, .models = "28 38 39 53 54" },
    { "nhm", INTEL, 6, .models = "26 30 31" },
    { "nhm_ex", INTEL, 6, .models = "46" },
    { "wsm", INTEL, 6, .models = "37" },
    { "wsm_dp", INTEL, 6, .models = "44" },
    { "wsm_ex", INTEL, 6, .models = "47" },
    { "netburst", INTEL, 15, .models = "0-2" },
    { "netburst_p", INTEL, 15, .models = "3 4 6" },
    { "netburst_other", INTEL, 15, .models = "5 7-255" },
    { "amd64_k7", AMD, 6, .models = "0-255" },
    { "amd64_k8_revb", AMD, 15, .models = "4", .steppings = "0" },
    { "amd64_k8_revb", AMD, 15, .models = "5", .steppings = "0-1" },
    { "amd64_k8_revc", AMD, 15, .models = "4", .steppings = "1-15" },
    { "amd64_k8_revc", AMD, 15, .models = "5", .steppings = "2-15" },
    { "amd64_k8_revc", AMD, 15, .models = "0-3 6-15" },
    { "amd64_k8_revd", AMD, 15, .models = "16-31" },
    { "amd64_k8_reve", AMD, 15, .models = "32-63" },
    { "amd64_k8_revf", AMD, 15, .models = "64-95 192-207" },
    { "amd64_k8_revg", AMD, 15, .models = "96-143" },
    { "amd64_k8_revb", AMD, 15, .models = "144-191 208-255" },
    { "amd64_fam10h_revb", AMD, 16, .models = "0-3 7 11-255" },
    { "amd64_fam10h_revc", AMD, 16, .models = "4-6" },
    { "amd64_fam10h_revd", AMD, 16, .models = "8-9" },
    { "amd64_fam10h_reve", AMD, 16, .models = "10" },
    { "amd64_fam11h", AMD, 17, .models = "0-255" },
    { "amd64_fam12h", AMD, 18, .models = "0-255" },
    { "amd64_fam14h", AMD, 20, .models = "0-255" },
    { "amd64_fam15h", AMD, 21, .models = "0-255" },
    { "amd64_fam16h", AMD, 22, .models = "0-255" },
    { "itanium", PFMX_VENDOR_IA64, 0x07, .models = "0" },
    { "itanium2", PFMX_VENDOR_IA64, 0x1f, .models = "0-2" },
    { "montecito", PFMX_VENDOR_IA64, 0x20, .models = "0-1" },
    { "snb", INTEL, 6, .models = "42" },
    { "snb_ep", INTEL, 6, .models = "45" },
    { "ivb", INTEL, 6, .models = "58" },
    { "ivb_ep", INTEL, 6, .models = "62" },
    { "hsw", INTEL, 6, .models = "60 69 70" },
    { "hsw_ep", INTEL, 6, .models = "63" },
    { "bdw", INTEL, 6, .models = "61 71" },
    { "bdw_ep", INTEL, 6, .models = "79" },
    { "bdw_de", INTEL, 6, .models = "86" },
    { "skl", INTEL, 6, .models = "78 94 142 158 165 166" },
    { "skx", INTEL, 6, .models = "85", .steppings = "0-4" },
    { "clx", INTEL, 6, .models = "85", .steppings = "5-15" },
    { "icl", INTEL, 6, .models = "125 126" },
    { "icx", INTEL, 6, .models = "106 108" },
    { "tgl", INTEL, 6, .models = "140 141" },
    { "rkl", INTEL, 6, .models = "167" },
    { "spr", INTEL, 6, .models = "143" },
    { "emr", INTEL, 6, .models = "207" },
    { "gnr", INTEL, 6, .models = "173 174" },
    { "adl_glc", INTEL, 6, .models = "151 154 183 186 191", .core_type = 0x40, .native_model = 1 },
    { "adl_glc", INTEL, 6, .models = "215" },
    { "mtl_rwc", INTEL, 6, .models = "170 172 181", .core_type = 0x40, .native_model = 2 },
    { "lnl_lnc", INTEL, 6, .models = "189", .core_type = 0x40, .native_model = 3 },
    { "arl_lnc", INTEL, 6, .models = "197 198", .core_type = 0x40, .native_model = 3 },
    { "ptl_cgc", INTEL, 6, .models = "204 213 229", .core_type = 0x40, .native_model = 4 },
    { "nvl_cyc", INTEL, 18, .models = "1 3", .core_type = 0x40, .native_model = 5 },
    { "slm", INTEL, 6, .models = "55 74 76 77 90" },
    { "knl", INTEL, 6, .models = "87" },
    { "knm", INTEL, 6, .models = "133" },
    { "glm", INTEL, 6, .models = "92 95" },
    { "glp", INTEL, 6, .models = "122" },
    { "tmt", INTEL, 6, .models = "134 150 156" },
    { "adl_grt", INTEL, 6, .models = "151 154 183 186 191", .core_type = 0x20, .native_model = 1 },
    { "adl_grt", INTEL, 6, .models = "190" },
    { "mtl_cmt", INTEL, 6, .models = "170 172 181", .core_type = 0x20, .native_model = 2 },
    { "arl_cmt", INTEL, 6, .models = "197", .core_type = 0x20, .native_model = 2 },
    { "srf", INTEL, 6, .models = "175" },
    { "grr", INTEL, 6, .models = "182" },
    { "lnl_skt", INTEL, 6, .models = "189", .core_type = 0x20, .native_model = 3 },
    { "arl_skt", INTEL, 6, .models = "197 198", .core_type = 0x20, .native_model = 3 },
    { "ptl_dkt", INTEL, 6, .models = "204 213 229", .core_type = 0x20, .native_model = 4 },
    { "cwf", INTEL, 6, .models = "221" },
    { "nvl_arw", INTEL, 18, .models = "1 3", .core_type = 0x20, .native_model = 5 },
    { "amd64_fam17h_zen1", AMD, 23, .models = "0-47 80-95" },
    { "amd64_fam17h_zen2", AMD, 23, .models = "48-79 96-255" },
    { "amd64_fam19h_zen3", AMD, 25, .models = "0-15 32-95" },
    { "amd64_fam19h_zen4", AMD, 25, .models = "16-31 96-255" },
    { "amd64_fam1ah_zen5", AMD, 26, .models = "0-47 64-79 96-127 208-215" },
    { "amd64_fam1ah_zen6", AMD, 26, .models = "80-95 128-175 192-207 216-239" },
};

static const struct core {
    const char *pmu;
    unsigned implementer, part;
} arm_cores[] = {
    { "arm_ac34", 0x41, 0xd02 },   { "arm_ac35", 0x41, 0xd04 },  { "arm_ac53", 0x41, 0xd03 },
    { "arm_ac55", 0x41, 0xd05 },   { "arm_ac57", 0x41, 0xd07 },  { "arm_ac65", 0x41, 0xd06 },
    { "arm_ac65ae", 0x41, 0xd43 }, { "arm_ac72", 0x41, 0xd08 },  { "arm_ac73", 0x41, 0xd09 },
    { "arm_ac75", 0x41, 0xd0a },   { "arm_ac76", 0x41, 0xd0b },  { "arm_ac76ae", 0x41, 0xd0e },
    { "arm_ac77", 0x41, 0xd0d },   { "arm_ac78", 0x41, 0xd41 },  { "arm_ac78c", 0x41, 0xd4b },
    { "arm_ac510", 0x41, 0xd46 },  { "arm_ac520", 0x41, 0xd80 }, { "arm_ac710", 0x41, 0xd47 },
    { "arm_ac715", 0x41, 0xd4d },  { "arm_ac720", 0x41, 0xd81 }, { "arm_x1", 0x41, 0xd44 },
    { "arm_x1c", 0x41, 0xd4c },    { "arm_x2", 0x41, 0xd48 },    { "arm_x3", 0x41, 0xd4e },
    { "arm_x4", 0x41, 0xd82 },     { "arm_e1", 0x41, 0xd4a },    { "arm_n1", 0x41, 0xd0c },
    { "arm_n2", 0x41, 0xd49 },     { "arm_n3", 0x41, 0xd8e },    { "arm_v1", 0x41, 0xd40 },
    { "arm_v2", 0x41, 0xd4f },     { "arm_v3", 0x41, 0xd84 },    { "arm_v3ae", 0x41, 0xd83 },
};

static void expect_each_stepping(const struct model *row, unsigned model)
{
    const char *steppings = row->steppings ? row->steppings : "0-15";
    struct pfmx_cpu cpu = { row->vendor, row->family, model, .core_type = row->core_type,
                            .native_model = row->native_model };
    unsigned last;

    assert_true(pfmx_next_range(&steppings, &cpu.stepping, &last));
    for (; cpu.stepping <= last; cpu.stepping++)
        expect_detected(cpu, row->pmu);
}

static void each_model_has_its_pmu(void **state)
{
    (void)state;
    FOR_EACH_ROW(row, models) {
        unsigned first, last;

        for (const char *list = row->models; pfmx_next_range(&list, &first, &last);)
            for (unsigned model = first; model <= last; model++)
                expect_each_stepping(row, model);
    }
}

static void each_midr_has_its_pmu(void **state)
{
    (void)state;
    /* The variant, architecture and revision fields must not matter. */
    FOR_EACH_ROW(row, arm_cores)
        expect_detected(pfmx_cpu_of_midr(row->implementer << 24 | 0x3f0002 | row->part << 4),
                        row->pmu);
}

static void an_unlisted_model_falls_back_or_has_none(void **state)
{
    static const struct {
        struct pfmx_cpu cpu;
        const char *want;
    } rows[] = {
        { { INTEL, 6, .model = 0xfe }, "ix86arch?" },
        { { INTEL, 20, .model = 37 }, "ix86arch?" },
        { { INTEL, 6, .model = 4, .perfmon = { 0x07300403 } }, "ix86arch?" },
        { { INTEL, 6, .model = 4 }, "" },
        { { INTEL, 5, .model = 2 }, "" },
        { { INTEL, 11, .model = 1 }, "" },
        { { AMD, 26, .model = 0x30 }, "amd64_zen?" },
        { { AMD, 27, .model = 0 }, "amd64_zen?" },
        { { AMD, 5, .model = 8 }, "" },
        { { AMD, 0x13, .model = 0 }, "" },
        { { PFMX_VENDOR_ARM, 0x41, .model = 0xfff }, "arm_pmuv3?" },
        { { PFMX_VENDOR_ARM, 0x51, .model = 0xd0c }, "arm_pmuv3?" },
        { { PFMX_VENDOR_IA64, 0x21, .pal.counter_width = 47 }, "ia64?" },
        { { PFMX_VENDOR_IA64, 0x21, .model = 0 }, "" },
        { { PFMX_VENDOR_UNKNOWN, 6, .model = 15 }, "" },
    };

    (void)state;
    FOR_EACH_ROW(row, rows)
        expect_detected(row->cpu, row->want);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_model_has_its_pmu),
        cmocka_unit_test(each_midr_has_its_pmu),
        cmocka_unit_test(an_unlisted_model_falls_back_or_has_none),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
