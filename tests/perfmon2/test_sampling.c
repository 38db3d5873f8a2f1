/* Overflow messages, signals and sample buffers. */
#define _DEFAULT_SOURCE
#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/mman.h>

#include <perfmon/perfmon_dfl_smpl.h>
#include <perfmon/perfmon_pebs_smpl.h>

#include "scenario.h"

enum {
    BUFFER_SIZE = 1024
};

static int signalled_fd;
static volatile sig_atomic_t restarts;

static int create_buffered(char *format, struct pfmx_perfmon2_buffer *buffer)
{
    pfm_dfl_smpl_arg_t arg = { .buf_size = BUFFER_SIZE };
    int fd = pfm_create(PFM_FL_SMPL_FMT, NULL, format, &arg, sizeof arg);

    assert_ok(fd);
    assert_ok(pfmx_perfmon2_map(fd, PFMX_PERFMON2_DEFAULT, BUFFER_SIZE, buffer));
    return fd;
}

static void release(int fd, const struct pfmx_perfmon2_buffer *buffer)
{
    munmap(buffer->base, buffer->size);
    close(fd);
}

static void answer(int fd)
{
    struct pfmx_perfmon2_message message;

    assert_ok(pfmx_perfmon2_read_message(fd, &message));
    assert_ok(pfm_restart(fd));
}

static void message_has_one_form(void)
{
    struct pfmx_perfmon2_message message;
    int fd = start_counting(create_plain(0), every(100));
    bool bare = kernel_is("2.0");

    assert_ok(fcntl(fd, F_SETFL, O_NONBLOCK));
    assert_errno(pfmx_perfmon2_read_message(fd, &message), EAGAIN);
    sim_set_cpu(3);
    sim_run(250);
    assert_ok(pfmx_perfmon2_read_message(fd, &message));
    assert_int_equal(message.type, PFM_MSG_OVFL);
    assert_int_equal(message.pmds[0], 1U << counter(0));
    assert_int_equal(message.ip, bare ? 0 : SIM_COLD_IP);
    assert_int_equal(message.cpu, bare ? 0 : 3);
    assert_int_equal(message.thread, bare ? 0 : sim_self());
    assert_int_equal(read_counter(fd, 0, counter(0)).reg_value, 0);
    close(fd);
}

static void message_tells_thread_from_process(void)
{
    struct pfmx_perfmon2_message message;
    int fd = create_plain(0);

    program_counter(fd, select_instructions(), every(10));
    sim_set_other_thread(OTHER_THREAD, SIM_TRACED);
    assert_ok(load_on(fd, OTHER_THREAD));
    assert_ok(pfm_start(fd, NULL));
    sim_run_thread(OTHER_THREAD, 10);
    assert_ok(pfmx_perfmon2_read_message(fd, &message));
    assert_int_equal(message.thread, OTHER_THREAD);
    assert_int_equal(message.process, SIM_OTHER_PROCESS);
    close(fd);
}

static void restart_without_reading(int signal)
{
    (void)signal;
    restarts += pfm_restart(signalled_fd) == 0;
}

static int count_restarts(uint32_t flags)
{
    struct sigaction action = { .sa_handler = restart_without_reading };

    restarts = 0;
    signalled_fd = start_counting(create_plain(flags), every(100));
    assert_ok(sigaction(SIGIO, &action, NULL));
    assert_ok(fcntl(signalled_fd, F_SETOWN, getpid()));
    assert_ok(fcntl(signalled_fd, F_SETFL, O_ASYNC));
    sim_run(2000);
    close(signalled_fd);
    return restarts;
}

static void signals_stop_when_messages_pile_up(void)
{
    assert_int_equal(count_restarts(0), 8);
    assert_int_equal(count_restarts(PFM_FL_OVFL_NO_MSG), 20);
}

static void early_kernels_randomise_from_the_seed(void)
{
    pfarg_pmd_t pmd = every(100);
    int fd;

    pmd.reg_flags |= PFM_REGFL_RANDOM;
    pmd.reg_random_seed = 0x135;
    pmd.reg_random_mask = 0xff;
    fd = start_counting(create_plain(0), pmd);
    sim_run(100);
    answer(fd);
    assert_int_equal(read_counter(fd, 0, counter(0)).reg_last_reset_val, -UINT64_C(100) - 0x35);
    close(fd);
}

static void v20_takes_attributes_in_either_order(void)
{
    pfarg_pmc_t pmc = { .reg_num = counter(0), .reg_value = select_instructions() };
    pfarg_pmd_t pmd = every(100);
    int fd = create_plain(0);

    assert_ok(fcntl(fd, F_SETFL, O_NONBLOCK));
    assert_ok(pfm_write_pmds(fd, &pmd, 1));
    assert_ok(pfm_write_pmcs(fd, &pmc, 1));
    assert_ok(load_on(fd, sim_self()));
    assert_ok(pfm_start(fd, NULL));
    sim_run(100);
    answer(fd);
    close(fd);
}

static void default_samples_have_one_form(void)
{
    struct pfmx_perfmon2_buffer buffer;
    struct samples samples = { 0 };
    pfarg_pmd_t pmd = every(10);
    int fd = create_buffered(PFM_DFL_SMPL_NAME, &buffer);

    pmd.reg_smpl_pmds[0] = 1U << counter(1);
    program_counter(fd, select_cycles(), (pfarg_pmd_t){ .reg_num = counter(1) });
    start_counting(fd, pmd);
    sim_set_cpu(2);
    sim_run(55);
    assert_errno(collect(&buffer, &samples), EBADMSG);
    buffer.value_counts[counter(0)] = 1;
    assert_int_equal(collect(&buffer, &samples), 5);
    for (size_t n = 1; n <= samples.count; n++) {
        const struct pfmx_perfmon2_sample *sample = &samples.all[n - 1];

        assert_int_equal(sample->ip, n % 2 ? SIM_HOT_IP : SIM_COLD_IP);
        assert_int_equal(sample->thread, sim_self());
        assert_int_equal(sample->cpu, 2);
        assert_int_equal(sample->pmd, counter(0));
        assert_int_equal(sample->period, 10);
        assert_int_equal(sample->time, 10 * n);
        assert_int_equal(sample->value_count, 1);
        assert_int_equal(sample->values[0], 5 * n);
    }
    release(fd, &buffer);
}

/* On another thread a restart empties the buffer only when that thread next runs. */
static void each_sample_is_visited_once(void)
{
    static const unsigned bursts[] = { 3, 0, 2, 99, 0, 99, 99, 1, 1, 99, 0 };
    struct pfmx_perfmon2_buffer buffer;
    struct samples samples = { 0 };
    int fd = create_buffered(PFM_DFL_SMPL_NAME, &buffer);
    pfarg_pmd_t cycles = { .reg_num = counter(1) };

    program_counter(fd, select_instructions(), every(10));
    program_counter(fd, select_cycles(), cycles);
    sim_set_other_thread(OTHER_THREAD, SIM_TRACED);
    assert_ok(load_on(fd, OTHER_THREAD));
    assert_ok(pfm_start(fd, NULL));
    for (size_t i = 0; i < COUNT(bursts); i++) {
        sim_run_thread(OTHER_THREAD, 10 * (uint64_t)bursts[i]);
        assert_ok(collect(&buffer, &samples));
        if (bursts[i] == 99)
            answer(fd);
    }
    assert_int_equal(samples.count, read_counter(fd, 0, counter(1)).reg_value / 5);
    for (size_t i = 0; i < samples.count; i++)
        assert_int_equal(samples.all[i].time, 10 * (i + 1));
    release(fd, &buffer);
}

static void a_uuid_names_a_format_too(void)
{
    char uuid[16];
    struct pfmx_perfmon2_buffer buffer;
    pfm_dfl_smpl_arg_t arg = { .buf_size = BUFFER_SIZE };

    memcpy(uuid, "\xd1\x39\xb2\x9e\x62\xe8\x40\xe4\xb4\x02\x73\x07\x87\x92\xe9\x37", sizeof uuid);
    release(create_buffered(uuid, &buffer), &buffer);
    assert_errno(pfm_create(PFM_FL_SMPL_FMT, NULL, "other", &arg, sizeof arg), EINVAL);
}

/* The simulated Core's counter stands in for a Pentium 4's, where the kernel has one. */
static void pentium4_format_has_one_name(void)
{
    pfm_pebs_p4_smpl_arg_t arg = { .cnt_reset = -UINT64_C(10),
                                   .buf_size = BUFFER_SIZE,
                                   .intr_thres = 4 };
    pfarg_pmc_t pmcs[] = { { .reg_flags = PFM_REGFL_NO_EMUL64, .reg_value = select_instructions() },
                           { .reg_num = kernel_is("2.6") ? 3 : 17, .reg_value = 1 } };
    int fd = pfm_create(PFM_FL_SMPL_FMT, NULL, PFM_PEBS_P4_SMPL_NAME, &arg, sizeof arg);
    struct pfmx_perfmon2_buffer buffer;
    struct samples samples = { 0 };

    assert_ok(pfmx_perfmon2_map(fd, PFMX_PERFMON2_PEBS_P4, BUFFER_SIZE, &buffer));
    if (kernel.pmu >= SIM_CORE_V26) {
        start_counting(fd, every(10));
        assert_ok(pfm_write_pmcs(fd, pmcs, 2));
        sim_run(100);
    }
    assert_int_equal(collect(&buffer, &samples), kernel.pmu >= SIM_CORE_V26 ? 4 : 0);
    for (size_t i = 0; i < samples.count; i++)
        assert_int_equal(samples.all[i].ip, i % 2 ? SIM_COLD_IP : SIM_HOT_IP);
    release(fd, &buffer);
}

static void map_refuses_what_does_not_exist(void)
{
    struct pfmx_perfmon2_buffer buffer = { .size = 1 };
    int fd = create_plain(0);

    assert_errno(pfmx_perfmon2_map(fd, PFMX_PERFMON2_DEFAULT, BUFFER_SIZE, &buffer), EINVAL);
    assert_errno(pfmx_perfmon2_map(fd, PFMX_PERFMON2_NO_BUFFER, BUFFER_SIZE, &buffer), EINVAL);
    assert_errno(pfmx_perfmon2_map(fd, PFMX_PERFMON2_PEBS_CORE, SIZE_MAX, &buffer), EINVAL);
    assert_int_equal(buffer.size, 1);
    close(fd);
}

/* Each row is a buffer of zeros with a few 64-bit words set, by index. Little-endian. */
static void damaged_buffers_are_refused(void)
{
    static const struct {
        const char *name;
        enum pfmx_perfmon2_format format;
        ssize_t want;
        uint64_t words[17];
    } rows[] = {
        { "sound", PFMX_PERFMON2_DEFAULT, 1, { 1, 168, [5] = 0x10000 } },
        { "unknown version", PFMX_PERFMON2_DEFAULT, -1, { 1, 168, [5] = 0x30000 } },
        { "end past the buffer", PFMX_PERFMON2_DEFAULT, -1, { 23, 1048, [5] = 0x10000 } },
        { "end in the header", PFMX_PERFMON2_DEFAULT, -1, { 0, 64, [5] = 0x10000 } },
        { "count too high", PFMX_PERFMON2_DEFAULT, -1, { UINT64_MAX, 168, [5] = 0x10000 } },
        { "count too low", PFMX_PERFMON2_DEFAULT, -1, { 1, 208, [5] = 0x10000 } },
        { "no such PMD",
          PFMX_PERFMON2_DEFAULT,
          -1,
          { 1, 168, [5] = 0x10000, [16] = 320ULL << 32 } },
        { "sound Core", PFMX_PERFMON2_PEBS_CORE, 2, { [2] = 112, [13] = 4096, 4096 + 288 } },
        { "index below base", PFMX_PERFMON2_PEBS_CORE, -1, { [2] = 112, [13] = 4096, 4096 - 144 } },
        { "part of an entry", PFMX_PERFMON2_PEBS_CORE, -1, { [2] = 112, [13] = 4096, 4096 + 152 } },
        { "start wraps", PFMX_PERFMON2_PEBS_CORE, -1, { [2] = -UINT64_C(144), [14] = 144 } },
        { "start misaligned", PFMX_PERFMON2_PEBS_CORE, -1, { [2] = 3, [14] = 144 } },
        { "sound Nehalem", PFMX_PERFMON2_PEBS, 5, { [1] = 5, [4] = 176ULL << 32 } },
        { "one too many", PFMX_PERFMON2_PEBS, -1, { [1] = 6, [4] = 176ULL << 32 } },
        { "no entry size", PFMX_PERFMON2_PEBS, -1, { [1] = 5 } },
        { "size wraps", PFMX_PERFMON2_PEBS, -1, { [1] = 1ULL << 60, [4] = 176ULL << 32 } },
    };

    for (size_t i = 0; i < COUNT(rows); i++) {
        uint64_t words[BUFFER_SIZE / sizeof(uint64_t)] = { 0 };
        struct pfmx_perfmon2_buffer buffer = { .format = rows[i].format,
                                               .base = words,
                                               .size = sizeof words };
        struct samples samples = { 0 };
        ssize_t got;

        memcpy(words, rows[i].words, sizeof rows[i].words);
        got = collect(&buffer, &samples);
        if (got != rows[i].want || (got < 0 && (errno != EBADMSG || samples.count)))
            fail_msg("%s: got %zd, want %zd", rows[i].name, got, rows[i].want);
    }
}

int main(void)
{
    static const struct scenario scenarios[] = {
        ON(FULL_KERNELS, message_has_one_form),
        ON(SET_KERNELS, message_tells_thread_from_process),
        ON(FULL_KERNELS, signals_stop_when_messages_pile_up),
        ON("2.0 2.2", early_kernels_randomise_from_the_seed),
        ON("2.0", v20_takes_attributes_in_either_order),
        ON(FULL_KERNELS, default_samples_have_one_form),
        ON(FULL_KERNELS, each_sample_is_visited_once),
        ON(FULL_KERNELS, a_uuid_names_a_format_too),
        ON("2.2 2.3 2.6 2.82", pentium4_format_has_one_name),
        ON("2.0 2.82", map_refuses_what_does_not_exist),
        ON("none", damaged_buffers_are_refused),
    };

    return run_scenarios(scenarios, COUNT(scenarios));
}
