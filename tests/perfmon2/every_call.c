/* Makes every call on the real kernel, between two getppid() calls that mark the span for strace.
 */
#include <errno.h>
#include <stdio.h>
#include <unistd.h>

#include <perfmon/pfmx_perfmon2.h>

static const char *wrong;

#define EXPECT_ENOSYS(call) (errno = 0, note((call) == -1 && errno == ENOSYS, #call))

static void note(bool as_expected, const char *call)
{
    if (!as_expected)
        wrong = call;
}

static void call_v2_names(int fd)
{
    pfarg_ctx_t context = { 0 };
    pfarg_pmc_t pmc = { 0 };
    pfarg_pmd_t pmd = { 0 };
    pfarg_load_t load = { 0 };
    pfarg_setdesc_t set = { .set_id = 1 };
    pfarg_setinfo_t info = { 0 };

    EXPECT_ENOSYS(pfm_create_context(&context, NULL, NULL, 0));
    EXPECT_ENOSYS(pfm_write_pmcs(fd, &pmc, 1));
    EXPECT_ENOSYS(pfm_write_pmds(fd, &pmd, 1));
    EXPECT_ENOSYS(pfm_read_pmds(fd, &pmd, 1));
    EXPECT_ENOSYS(pfm_load_context(fd, &load));
    EXPECT_ENOSYS(pfm_start(fd, NULL));
    EXPECT_ENOSYS(pfm_stop(fd));
    EXPECT_ENOSYS(pfm_restart(fd));
    EXPECT_ENOSYS(pfm_create_evtsets(fd, &set, 1));
    EXPECT_ENOSYS(pfm_getinfo_evtsets(fd, &info, 1));
    EXPECT_ENOSYS(pfm_delete_evtsets(fd, &set, 1));
    EXPECT_ENOSYS(pfm_unload_context(fd));
    EXPECT_ENOSYS(perfmonctl(fd, 5, NULL, 0));
}

static void call_v3_names(int fd)
{
    pfarg_pmr_t reg = { 0 };
    pfarg_set_desc_t set = { 0 };
    pfarg_set_info_t info = { 0 };

    EXPECT_ENOSYS(pfm_create(0, NULL));
    EXPECT_ENOSYS(pfm_write(fd, 0, PFM_RW_PMC, &reg, sizeof reg));
    EXPECT_ENOSYS(pfm_read(fd, 0, PFM_RW_PMD, &reg, sizeof reg));
    EXPECT_ENOSYS(pfm_attach(fd, 0, 1));
    EXPECT_ENOSYS(pfm_set_state(fd, 0, PFM_ST_START));
    EXPECT_ENOSYS(pfm_create_sets(fd, 0, &set, sizeof set));
    EXPECT_ENOSYS(pfm_getinfo_sets(fd, 0, &info, sizeof info));
}

static void call_additions(int fd)
{
    struct pfmx_perfmon2_request request = { .events = "cycles" };
    struct pfmx_perfmon2_context context = { .fd = fd, .event_count = 1 };
    struct pfmx_perfmon2_message message;
    struct pfmx_perfmon2_info info;
    uint64_t count;

    EXPECT_ENOSYS(pfmx_perfmon2_probe(&info));
    EXPECT_ENOSYS(pfmx_perfmon2_open(&request, &context, NULL));
    EXPECT_ENOSYS(pfmx_perfmon2_read_counts(&context, &count, 1));
    EXPECT_ENOSYS(pfmx_perfmon2_read_message(fd, &message));
    EXPECT_ENOSYS(pfmx_perfmon2_map(fd, PFMX_PERFMON2_DEFAULT, 4096, &context.buffer));
}

int main(void)
{
    const int unused_fd = 999;

    getppid();
    call_v2_names(unused_fd);
    call_v3_names(unused_fd);
    call_additions(unused_fd);
    getppid();
    if (wrong)
        fprintf(stderr, "%s did not fail with ENOSYS\n", wrong);
    return wrong != NULL;
}
