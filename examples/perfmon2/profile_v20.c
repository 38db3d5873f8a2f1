/* profile.c for perfmon v2.0, which is mainline Linux on IA-64: every step is a perfmonctl(). */
#define _DEFAULT_SOURCE
#include <err.h>
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

#include <perfmon/perfmon_default_smpl.h>
#include <perfmon/pfmx_host.h>

#include "work.h"

enum {
    PERIOD = 999, /* odd, so as not to fall into step with a loop */
    BUFFER_SIZE = 16384,
    MAX_SAMPLES = 1 << 20
};

static int fd;
static const pfm_default_smpl_hdr_t *header;
static volatile sig_atomic_t failed;

/* Fixed in size, because a signal handler may not allocate. */
static uint64_t addresses[MAX_SAMPLES];
static size_t sample_count;

/* No PMD is recorded with a sample, so the entries are an array. */
static void drain(void)
{
    const pfm_default_smpl_entry_t *entries = (const void *)(header + 1);

    if (header->hdr_count > MAX_SAMPLES - sample_count)
        failed = 1;
    for (uint64_t i = 0; i < header->hdr_count && !failed; i++)
        addresses[sample_count++] = entries[i].ip;
}

static void on_full_buffer(int signal)
{
    pfm_msg_t message;
    int saved = errno;

    (void)signal;
    drain();
    if (read(fd, &message, sizeof message) != sizeof message || message.type != PFM_MSG_OVFL ||
        perfmonctl(fd, PFM_RESTART, NULL, 0))
        failed = 1;
    errno = saved;
}

static void create_context(void)
{
    pfm_default_smpl_ctx_arg_t arg = { .ctx_arg.ctx_smpl_buf_id = PFM_DEFAULT_SMPL_UUID,
                                       .buf_arg.buf_size = BUFFER_SIZE };

    if (perfmonctl(0, PFM_CREATE_CONTEXT, &arg, 1))
        err(1, errno == ENOSYS ? "this program needs perfmon v2.0" : "create");
    fd = arg.ctx_arg.ctx_fd;
    header = arg.ctx_arg.ctx_smpl_vaddr;
}

static void write_registers(void)
{
    static struct pfmx_config config;
    struct pfmx_match matches[PFMX_MAX_MATCHES];
    struct pfmx_error error;

    if (pfmx_host_detect(NULL, matches) != 1)
        errx(1, "there is no table for this processor");
    if (pfmx_encode(matches[0].pmu, "instructions",
                    &(struct pfmx_options){ .target = matches[0].target }, &config, &error))
        errx(1, "%s", error.message);

    const uint64_t start = -(uint64_t)PERIOD;
    pfarg_reg_t pmd = { .reg_num = config.pmds[0].number,
                        .reg_value = start,
                        .reg_long_reset = start,
                        .reg_short_reset = start };

    for (unsigned i = 0; i < config.pmc_count; i++) {
        pfarg_reg_t pmc = { .reg_num = config.pmcs[i].number, .reg_value = config.pmcs[i].value };

        /* The flag goes with the counter's PMC, which has the number of its PMD. */
        if (pmc.reg_num == pmd.reg_num)
            pmc.reg_flags = PFM_REGFL_OVFL_NOTIFY;
        if (perfmonctl(fd, PFM_WRITE_PMCS, &pmc, 1))
            err(1, "%s", config.pmcs[i].name);
    }
    if (perfmonctl(fd, PFM_WRITE_PMDS, &pmd, 1))
        err(1, "%s", config.pmds[0].name);
}

static int lowest_first(const void *a, const void *b)
{
    const uint64_t *first = a;
    const uint64_t *second = b;

    return (*first > *second) - (*first < *second);
}

int main(void)
{
    struct sigaction action = { .sa_handler = on_full_buffer, .sa_flags = SA_RESTART };
    pfarg_load_t load = { .load_pid = (uint32_t)getpid() };

    create_context();
    write_registers();
    if (sigaction(SIGIO, &action, NULL) || fcntl(fd, F_SETOWN, getpid()) ||
        fcntl(fd, F_SETFL, O_ASYNC | O_NONBLOCK) || perfmonctl(fd, PFM_LOAD_CONTEXT, &load, 1) ||
        perfmonctl(fd, PFM_START, NULL, 0))
        err(1, "start");
    do_work();
    if (perfmonctl(fd, PFM_STOP, NULL, 0))
        err(1, "stop");
    drain(); /* a part-filled buffer raises no signal */
    if (failed)
        errx(1, "samples were lost");
    qsort(addresses, sample_count, sizeof *addresses, lowest_first);
    for (size_t first = 0, next = 0; first < sample_count; first = next) {
        while (next < sample_count && addresses[next] == addresses[first])
            next++;
        printf("%#" PRIx64 " %zu\n", addresses[first], next - first);
    }
    munmap((void *)header, BUFFER_SIZE);
    close(fd);
    return 0;
}
