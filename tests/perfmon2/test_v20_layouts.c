/* The public names of v2.0. The numbers are those of libpfm's headers for IA-64. */
#include <perfmon/perfmon_default_smpl.h>

#include "support/rows.h"
#include "support/testing.h"

struct fact {
    const char *name;
    uint64_t got, want;
};

/* clang-format off */
#define CONSTANT(name, value) { #name, name, value }
#define SIZE(type, size)      { "the size of " #type, sizeof(type), size }
#define MEMBER(type, name, offset, size) \
    { "the offset of " #type "." #name, offsetof(type, name), offset }, \
    { "the size of " #type "." #name, sizeof((type *)0)->name, size }
/* clang-format on */

static void expect(const struct fact *fact)
{
    if (fact->got != fact->want)
        fail_msg("%s is %llu, want %llu", fact->name, (unsigned long long)fact->got,
                 (unsigned long long)fact->want);
}

static void constants_have_the_kernels_values(void **state)
{
    static const struct fact rows[] = {
        CONSTANT(PFM_CREATE_CONTEXT, 8),
        CONSTANT(PFM_DEBUG, 13),
        CONSTANT(PFM_DEFAULT_MAX_ENTRY_SIZE, 552),
        CONSTANT(PFM_DEFAULT_MAX_PMDS, 64),
        CONSTANT(PFM_DEFAULT_SMPL_MIN_BUF_SIZE, 680),
        CONSTANT(PFM_DEFAULT_SMPL_VERSION, 0x20000),
        CONSTANT(PFM_DEFAULT_SMPL_VERSION_MAJ, 2),
        CONSTANT(PFM_DEFAULT_SMPL_VERSION_MIN, 0),
        CONSTANT(PFM_DESTROY_CONTEXT, 9),
        CONSTANT(PFM_DISABLE, 7),
        CONSTANT(PFM_ENABLE, 6),
        CONSTANT(PFM_FL_NOTIFY_BLOCK, 1),
        CONSTANT(PFM_FL_OVFL_NO_MSG, 128),
        CONSTANT(PFM_FL_SYSTEM_WIDE, 2),
        CONSTANT(PFM_GET_FEATURES, 12),
        CONSTANT(PFM_GET_PMC_RESET_VAL, 15),
        CONSTANT(PFM_LOAD_CONTEXT, 16),
        CONSTANT(PFM_MSG_END, 2),
        CONSTANT(PFM_MSG_OVFL, 1),
        CONSTANT(PFM_PROTECT_CONTEXT, 11),
        CONSTANT(PFM_READ_PMDS, 3),
        CONSTANT(PFM_REGFL_OVFL_NOTIFY, 1),
        CONSTANT(PFM_REGFL_RANDOM, 2),
        CONSTANT(PFM_REG_RETFL_EINVAL, 0x40000000),
        CONSTANT(PFM_REG_RETFL_MASK, 0xc0000000),
        CONSTANT(PFM_REG_RETFL_NOTAVAIL, 0x80000000),
        CONSTANT(PFM_RESTART, 10),
        CONSTANT(PFM_SMPL_HDR_VERSION_MAJ, 2),
        CONSTANT(PFM_SMPL_HDR_VERSION_MIN, 0),
        CONSTANT(PFM_START, 5),
        CONSTANT(PFM_STOP, 4),
        CONSTANT(PFM_UNLOAD_CONTEXT, 17),
        CONSTANT(PFM_UNPROTECT_CONTEXT, 14),
        CONSTANT(PFM_VERSION, 0x20000),
        CONSTANT(PFM_VERSION_MAJ, 2),
        CONSTANT(PFM_VERSION_MIN, 0),
        CONSTANT(PFM_WRITE_DBRS, 33),
        CONSTANT(PFM_WRITE_IBRS, 32),
        CONSTANT(PFM_WRITE_PMCS, 1),
        CONSTANT(PFM_WRITE_PMDS, 2),
        CONSTANT(PFM_ITA_FL_INSECURE, 0x10000),
        CONSTANT(PFM_ITA_SETFL_EXCL_INTR, 0x10000),
        CONSTANT(PFM_ITA_SETFL_IDLE_EXCL, 0x40000),
        CONSTANT(PFM_ITA_SETFL_INTR_ONLY, 0x20000),
        CONSTANT(PFM_ARCH_MAX_PMCS, 320),
        CONSTANT(PFM_ARCH_MAX_PMDS, 320),
    };
    static const pfm_uuid_t uuid = PFM_DEFAULT_SMPL_UUID;

    (void)state;
    FOR_EACH_ROW(row, rows)
        expect(row);
    assert_memory_equal(uuid, "\x4d\x72\xbe\xc0\x06\x64\x41\x43\x82\xb4\xd3\xfd\x27\x24\x3c\x97",
                        16);
}

static void structs_have_the_kernels_layouts(void **state)
{
    static const struct fact rows[] = {
        SIZE(pfarg_context_t, 128),
        MEMBER(pfarg_context_t, ctx_smpl_buf_id, 0, 16),
        MEMBER(pfarg_context_t, ctx_flags, 16, 8),
        MEMBER(pfarg_context_t, ctx_nextra_sets, 24, 2),
        MEMBER(pfarg_context_t, ctx_reserved1, 26, 2),
        MEMBER(pfarg_context_t, ctx_fd, 28, 4),
        MEMBER(pfarg_context_t, ctx_smpl_vaddr, 32, 8),
        MEMBER(pfarg_context_t, ctx_reserved2, 40, 88),
        SIZE(pfarg_reg_t, 160),
        MEMBER(pfarg_reg_t, reg_num, 0, 4),
        MEMBER(pfarg_reg_t, reg_set, 4, 2),
        MEMBER(pfarg_reg_t, reg_reserved1, 6, 2),
        MEMBER(pfarg_reg_t, reg_value, 8, 8),
        MEMBER(pfarg_reg_t, reg_flags, 16, 8),
        MEMBER(pfarg_reg_t, reg_long_reset, 24, 8),
        MEMBER(pfarg_reg_t, reg_short_reset, 32, 8),
        MEMBER(pfarg_reg_t, reg_reset_pmds, 40, 32),
        MEMBER(pfarg_reg_t, reg_random_seed, 72, 8),
        MEMBER(pfarg_reg_t, reg_random_mask, 80, 8),
        MEMBER(pfarg_reg_t, reg_last_reset_val, 88, 8),
        MEMBER(pfarg_reg_t, reg_smpl_pmds, 96, 32),
        MEMBER(pfarg_reg_t, reg_smpl_eventid, 128, 8),
        MEMBER(pfarg_reg_t, reg_reserved2, 136, 24),
        MEMBER(pfarg_reg_t, reg_ovfl_switch_cnt, 136, 8),
        SIZE(pfarg_dbreg_t, 32),
        MEMBER(pfarg_dbreg_t, dbreg_num, 0, 4),
        MEMBER(pfarg_dbreg_t, dbreg_set, 4, 2),
        MEMBER(pfarg_dbreg_t, dbreg_reserved1, 6, 2),
        MEMBER(pfarg_dbreg_t, dbreg_value, 8, 8),
        MEMBER(pfarg_dbreg_t, dbreg_flags, 16, 8),
        MEMBER(pfarg_dbreg_t, dbreg_reserved2, 24, 8),
        SIZE(pfarg_features_t, 40),
        MEMBER(pfarg_features_t, ft_version, 0, 4),
        MEMBER(pfarg_features_t, ft_reserved, 4, 4),
        MEMBER(pfarg_features_t, reserved, 8, 32),
        SIZE(pfarg_load_t, 32),
        MEMBER(pfarg_load_t, load_pid, 0, 4),
        MEMBER(pfarg_load_t, load_set, 4, 2),
        MEMBER(pfarg_load_t, load_reserved1, 6, 2),
        MEMBER(pfarg_load_t, load_reserved2, 8, 24),
        SIZE(pfm_ovfl_msg_t, 56),
        MEMBER(pfm_ovfl_msg_t, msg_type, 0, 4),
        MEMBER(pfm_ovfl_msg_t, msg_ctx_fd, 4, 4),
        MEMBER(pfm_ovfl_msg_t, msg_ovfl_pmds, 8, 32),
        MEMBER(pfm_ovfl_msg_t, msg_active_set, 40, 2),
        MEMBER(pfm_ovfl_msg_t, msg_reserved1, 42, 2),
        MEMBER(pfm_ovfl_msg_t, msg_reserved2, 44, 4),
        MEMBER(pfm_ovfl_msg_t, msg_tstamp, 48, 8),
        SIZE(pfm_end_msg_t, 16),
        MEMBER(pfm_end_msg_t, msg_type, 0, 4),
        MEMBER(pfm_end_msg_t, msg_ctx_fd, 4, 4),
        MEMBER(pfm_end_msg_t, msg_tstamp, 8, 8),
        SIZE(pfm_gen_msg_t, 16),
        MEMBER(pfm_gen_msg_t, msg_type, 0, 4),
        MEMBER(pfm_gen_msg_t, msg_ctx_fd, 4, 4),
        MEMBER(pfm_gen_msg_t, msg_tstamp, 8, 8),
        SIZE(pfm_msg_t, 56),
        MEMBER(pfm_msg_t, pfm_ovfl_msg, 0, 56),
        MEMBER(pfm_msg_t, pfm_end_msg, 0, 16),
        MEMBER(pfm_msg_t, pfm_gen_msg, 0, 16),
        MEMBER(pfm_msg_t, type, 0, 4),
        SIZE(pfm_default_smpl_arg_t, 32),
        MEMBER(pfm_default_smpl_arg_t, buf_size, 0, 8),
        MEMBER(pfm_default_smpl_arg_t, flags, 8, 4),
        MEMBER(pfm_default_smpl_arg_t, res1, 12, 4),
        MEMBER(pfm_default_smpl_arg_t, reserved, 16, 16),
        SIZE(pfm_default_smpl_ctx_arg_t, 160),
        MEMBER(pfm_default_smpl_ctx_arg_t, ctx_arg, 0, 128),
        MEMBER(pfm_default_smpl_ctx_arg_t, buf_arg, 128, 32),
        SIZE(pfm_default_smpl_hdr_t, 128),
        MEMBER(pfm_default_smpl_hdr_t, hdr_count, 0, 8),
        MEMBER(pfm_default_smpl_hdr_t, hdr_cur_offs, 8, 8),
        MEMBER(pfm_default_smpl_hdr_t, hdr_reserved2, 16, 8),
        MEMBER(pfm_default_smpl_hdr_t, hdr_overflows, 24, 8),
        MEMBER(pfm_default_smpl_hdr_t, hdr_buf_size, 32, 8),
        MEMBER(pfm_default_smpl_hdr_t, hdr_version, 40, 4),
        MEMBER(pfm_default_smpl_hdr_t, hdr_reserved1, 44, 4),
        MEMBER(pfm_default_smpl_hdr_t, hdr_reserved, 48, 80),
        SIZE(pfm_default_smpl_entry_t, 40),
        MEMBER(pfm_default_smpl_entry_t, pid, 0, 4),
        MEMBER(pfm_default_smpl_entry_t, reserved1, 4, 3),
        MEMBER(pfm_default_smpl_entry_t, ovfl_pmd, 7, 1),
        MEMBER(pfm_default_smpl_entry_t, last_reset_val, 8, 8),
        MEMBER(pfm_default_smpl_entry_t, ip, 16, 8),
        MEMBER(pfm_default_smpl_entry_t, tstamp, 24, 8),
        MEMBER(pfm_default_smpl_entry_t, cpu, 32, 2),
        MEMBER(pfm_default_smpl_entry_t, set, 34, 2),
        MEMBER(pfm_default_smpl_entry_t, reserved2, 36, 4),
        MEMBER(pfm_default_smpl_entry_t, tgid, 36, 4),
    };

    (void)state;
    FOR_EACH_ROW(row, rows)
        expect(row);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(constants_have_the_kernels_values),
        cmocka_unit_test(structs_have_the_kernels_layouts),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
