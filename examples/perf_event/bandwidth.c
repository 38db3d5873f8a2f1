/* Print the whole machine's memory bandwidth and package power once a second: bandwidth [SECONDS]
 */
#define _POSIX_C_SOURCE 200809L
#include <err.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include <perfmon/pfmx_perf_event.h>

/* Reads and writes in turn, and the bytes in one count. A processor takes the first that it has. */
static const struct {
    const char *events;
    double bytes;
} choices[] = {
    /* Intel's servers, which from Granite Rapids have two subchannels. */
    { "UNC_M_CAS_COUNT.RD,UNC_M_CAS_COUNT.WR", 64 },
    { "UNC_M_CAS_COUNT_SCH0.RD,UNC_M_CAS_COUNT_SCH0.WR,"
      "UNC_M_CAS_COUNT_SCH1.RD,UNC_M_CAS_COUNT_SCH1.WR",
      64 },
    /* From Meteor Lake, whose free-running counters count 32 or 64 bytes. */
    { "UNC_M_RD_DATA,UNC_M_WR_DATA", 32 },
    /* Intel's earlier clients: up to Rocket Lake, and from Tiger Lake. */
    { "uncore_imc/data_reads/,uncore_imc/data_writes/", 64 },
    { "uncore_imc_free_running/data_read/,uncore_imc_free_running/data_write/", 64 },
    /* From Zen 4. */
    { "umc_cas_cmd.rd,umc_cas_cmd.wr", 64 },
};

struct meter {
    struct pfmx_perf_event_context context;
    struct pfmx_perf_event_count now[4], before[4];
};

static struct pfmx_error error;

static enum pfmx_status start(struct meter *meter, const char *events)
{
    struct pfmx_perf_event_request request = { .events = events,
                                               .flags = PFMX_PERF_EVENT_ALL_SOCKETS };
    enum pfmx_status status = pfmx_perf_event_open(&request, &meter->context, &error);

    if (!status && pfmx_perf_event_start(&meter->context, &error))
        errx(1, "%s", error.message);
    return status;
}

/* The bytes in one count, or 0 if there is nothing to count. */
static double start_memory(struct meter *meter)
{
    for (size_t i = 0; i < sizeof choices / sizeof *choices; i++) {
        enum pfmx_status status = start(meter, choices[i].events);

        if (status == PFMX_OK)
            return choices[i].bytes;
        if (status != PFMX_E_EVENT && status != PFMX_E_MASK && status != PFMX_E_PMU) {
            warnx("no bandwidth: %s", error.message);
            return 0;
        }
    }
    warnx("no bandwidth: this example knows no events for this processor's memory");
    return 0;
}

static void take_reading(struct meter *meter)
{
    for (int i = 0; i < 4; i++)
        meter->before[i] = meter->now[i];
    if (pfmx_perf_event_read(&meter->context, meter->now, 4, &error))
        errx(1, "%s", error.message);
}

static double seconds(const struct meter *meter, unsigned i)
{
    return (double)(meter->now[i].enabled - meter->before[i].enabled) / 1e9;
}

int main(int argc, char **argv)
{
    static struct meter memory, power;
    char *end = "";
    long left = argc > 1 ? strtol(argv[1], &end, 10) : -1;

    if (argc > 2 || *end || (argc > 1 && left <= 0))
        errx(2, "usage: bandwidth [SECONDS]");

    double bytes = start_memory(&memory);
    bool has_power = start(&power, "energy-pkg") == PFMX_OK;

    if (!has_power)
        warnx("no power: %s", error.message);
    if (!bytes && !has_power)
        return 1;
    for (; left != 0; left -= left > 0) {
        double rates[2] = { 0 };

        sleep(1);
        if (bytes) {
            take_reading(&memory);
            for (unsigned i = 0; i < memory.context.event_count; i++)
                rates[i % 2] +=
                    ((double)memory.now[i].estimate - (double)memory.before[i].estimate) * bytes /
                    seconds(&memory, i);
            printf("read %.2f GB/s  write %.2f GB/s%s", rates[0] / 1e9, rates[1] / 1e9,
                   has_power ? "  " : "");
        }
        if (has_power) {
            take_reading(&power);
            printf("package %.2f W",
                   (power.now->scaled - power.before->scaled) / seconds(&power, 0));
        }
        putchar('\n');
        fflush(stdout);
    }
    pfmx_perf_event_close(&memory.context);
    pfmx_perf_event_close(&power.context);
    return 0;
}
