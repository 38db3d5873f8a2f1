/* pfmx doctor: whether this machine can count, and if not, why. */
#include "doctor.h"

#include "../cli.h"
#include "../json.h"
#include "../table.h"
#include "commands.h"

#include <inttypes.h>
#include <stdlib.h>

static const struct cli_usage usage = {
    "pfmx doctor",
    "",
    "Say whether this machine can count events, and if not, why and what to do. It exits 0 "
    "whatever the answer; a script reads can_count from the JSON.",
    "  pfmx doctor\n"
    "  pfmx doctor --json\n",
};

static const char *const vendors[] = {
    [PFMX_VENDOR_UNKNOWN] = "unknown", [PFMX_VENDOR_INTEL] = "Intel",
    [PFMX_VENDOR_AMD] = "AMD",         [PFMX_VENDOR_ARM] = "Arm",
    [PFMX_VENDOR_IA64] = "IA-64",      [PFMX_VENDOR_HYGON] = "Hygon",
    [PFMX_VENDOR_POWER] = "POWER",     [PFMX_VENDOR_S390] = "IBM Z",
    [PFMX_VENDOR_RISCV] = "RISC-V",
};

/* With the counters that the processor exposes, not those of its model. */
static struct pfmx_pmu_info exposed_info(const struct pfmx_match *match)
{
    struct pfmx_pmu_info info;

    pfmx_pmu_info(match->pmu, NULL, &info);
    pfmx_pmu_info(match->pmu, &(struct pfmx_options){ .target = match->target }, &info);
    if (match->no_counters)
        info.general = info.fixed = info.socket = 0;
    return info;
}

static const char *table_name(const struct pfmx_perf_event_source *source)
{
    return source->match.pmu ? exposed_info(&source->match).name : NULL;
}

static void add_json_cpu(struct json *json, const struct pfmx_cpu *cpu)
{
    json_object(json, "cpu");
    json_string(json, "vendor", vendors[cpu->vendor]);
    json_number(json, "family", cpu->family);
    json_number(json, "model", cpu->model);
    json_number(json, "stepping", cpu->stepping);
    if (cpu->vendor == PFMX_VENDOR_POWER)
        json_hex(json, "pvr", cpu->pvr);
    if (cpu->vendor == PFMX_VENDOR_S390)
        json_number(json, "machine_type", cpu->machine_type);
    if (cpu->vendor == PFMX_VENDOR_RISCV) {
        json_hex(json, "mvendorid", cpu->mvendorid);
        json_hex(json, "marchid", cpu->marchid);
        json_hex(json, "mimpid", cpu->mimpid);
    }
    if (cpu->has_leaves)
        json_bool(json, "virtual_machine", cpu->in_virtual_machine);
    else
        json_null(json, "virtual_machine");
    json_end_object(json);
}

static void add_json_pmu(struct json *json, const struct pfmx_match *match)
{
    struct pfmx_pmu_info info = exposed_info(match);

    json_object(json, NULL);
    json_string(json, "name", info.name);
    json_string(json, "title", info.title);
    json_bool(json, "fallback", match->fallback);
    json_counters(json, &info, info.general | info.fixed, PFMX_NONE);
    json_set(json, "socket_counters", info.socket);
    json_number(json, "counter_width", info.counter_width);
    json_end_object(json);
}

static void add_json_perf_event(struct json *json, const struct pfmx_perf_event_info *info)
{
    if (info->has_paranoid)
        json_signed(json, "paranoid", info->paranoid);
    else
        json_null(json, "paranoid");
    json_bool(json, "nmi_watchdog", info->watchdog);
    json_bool(json, "counts_kernel", info->counts_kernel);
    json_bool(json, "counts_system_wide", info->counts_system_wide);
    json_array(json, "sources");
    for (unsigned i = 0; i < info->source_count; i++) {
        const struct pfmx_perf_event_source *source = &info->sources[i];

        json_object(json, NULL);
        json_string(json, "name", source->name);
        json_number(json, "type", source->type);
        json_string(json, "cpus", *source->cpus ? source->cpus : NULL);
        json_string(json, "pmu", table_name(source));
        if (source->free_counters)
            json_number(json, "free_counters", source->free_counters);
        else
            json_null(json, "free_counters");
        json_end_object(json);
    }
    json_end_array(json);
}

void json_diagnosis(struct json *json, const char *key, const struct diagnosis *diagnosis)
{
    json_object(json, key);
    json_bool(json, "can_count", diagnosis->can_count);
    add_json_cpu(json, &diagnosis->cpu);
    json_array(json, "pmus");
    for (size_t i = 0; i < diagnosis->match_count; i++)
        add_json_pmu(json, &diagnosis->matches[i]);
    json_end_array(json);
    json_object(json, "interfaces");
    for (size_t i = 0; i < INTERFACE_COUNT; i++) {
        const struct interface *interface = &diagnosis->interfaces[i];

        json_object(json, interface->name);
        json_bool(json, "built", interface->built);
        json_bool(json, "works", interface->works);
        json_string(json, "version", *interface->version ? interface->version : NULL);
        json_string(json, "reason", interface->reason);
        if (i == INTERFACE_PERF_EVENT && interface->built)
            add_json_perf_event(json, &diagnosis->perf_event);
        json_end_object(json);
    }
    json_end_object(json);
    json_array(json, "next");
    for (size_t i = 0; i < diagnosis->step_count; i++)
        json_string(json, NULL, diagnosis->steps[i]);
    json_end_array(json);
    json_end_object(json);
}

static void add_cpu(struct table *table, const struct pfmx_cpu *cpu)
{
    FILE *cell = table_fact(table, "CPU", vendors[cpu->vendor]);

    if (cpu->vendor == PFMX_VENDOR_ARM)
        fprintf(cell, " implementer %#x, part %#x", cpu->family, cpu->model);
    else if (cpu->vendor == PFMX_VENDOR_POWER)
        fprintf(cell, " with PVR 0x%08" PRIx32, cpu->pvr);
    else if (cpu->vendor == PFMX_VENDOR_S390)
        fprintf(cell, " machine type %" PRIu32, cpu->machine_type);
    else if (cpu->vendor == PFMX_VENDOR_RISCV)
        fprintf(cell, " 0x%" PRIx64 "-0x%" PRIx64 "-0x%" PRIx64 "%s", cpu->mvendorid, cpu->marchid,
                cpu->mimpid,
                !cpu->has_isa   ? ""
                : cpu->sscofpmf ? ", with Sscofpmf"
                                : ", without Sscofpmf");
    else if (cpu->has_leaves)
        fprintf(cell, " family %#x, model %#x, stepping %u", cpu->family, cpu->model,
                cpu->stepping);
    else if (cpu->family)
        fprintf(cell, " family %#x", cpu->family);
    fputs(cpu->in_virtual_machine ? ", in a virtual machine" : "", cell);
}

static void add_pmu(struct table *table, const struct pfmx_match *match)
{
    struct pfmx_pmu_info info = exposed_info(match);

    fprintf(table_fact(table, "PMU", info.name), " (%s)%s", info.title,
            match->fallback ? "; the model is not known, so only the common events" : "");
    if (match->no_counters)
        table_fact(table, "Counters", "the processor shows none");
    else if (!info.general && !info.fixed)
        fprintf(table_fact(table, "Counters", ""), "one for each event, of %u bits",
                info.counter_width);
    else
        fprintf(table_fact(table, "Counters", ""), "%d general and %d fixed, of %u bits%s",
                __builtin_popcount(info.general & ~info.socket), __builtin_popcount(info.fixed),
                info.counter_width, match->cpu.has_leaves ? "" : ", going by the model");
}

static void add_perf_event(struct table *table, const struct pfmx_perf_event_info *info)
{
    if (info->has_paranoid)
        fprintf(table_fact(table, "", ""), "perf_event_paranoid is %d; the NMI watchdog is %s",
                info->paranoid, info->watchdog ? "on" : "off");
    for (unsigned i = 0; i < info->source_count; i++) {
        const struct pfmx_perf_event_source *source = &info->sources[i];
        const char *name = table_name(source);
        FILE *cell = table_fact(table, "", source->name);

        fprintf(cell, ": type %u, %s", (unsigned)source->type, name ? name : "no table");
        if (*source->cpus)
            fprintf(cell, ", CPUs %s", source->cpus);
        if (source->free_counters)
            fprintf(cell, "; free general counters: %u", source->free_counters);
    }
}

static void print_table(const struct diagnosis *diagnosis)
{
    bool looked = diagnosis->interfaces[INTERFACE_PERF_EVENT].built;
    struct table table;

    table_start(&table, "Can count|");
    table_add(&table, diagnosis->can_count ? "yes" : looked ? "no" : "not with this build");
    add_cpu(&table, &diagnosis->cpu);
    if (diagnosis->match_count == 0)
        table_fact(&table, "PMU", "this build has no table for the processor");
    for (size_t i = 0; i < diagnosis->match_count; i++)
        add_pmu(&table, &diagnosis->matches[i]);
    for (size_t i = 0; i < INTERFACE_COUNT; i++) {
        const struct interface *interface = &diagnosis->interfaces[i];
        FILE *cell = table_fact(&table, interface->name, "");

        /* perfmon2's reason names its version itself. */
        if (i == INTERFACE_PERF_EVENT && *interface->version)
            fprintf(cell, "Linux %s: ", interface->version);
        fputs(interface->reason, cell);
        if (i == INTERFACE_PERF_EVENT)
            add_perf_event(&table, &diagnosis->perf_event);
    }
    for (size_t i = 0; i < diagnosis->step_count; i++)
        table_fact(&table, i == 0 ? "Next" : "", diagnosis->steps[i]);
    table_print(&table);
}

int run_doctor(int argc, char **argv)
{
    bool json = false;
    const struct cli_group group = cli_json_group(&json);
    struct diagnosis diagnosis = { 0 };

    if (cli_parse(&usage, &group, 1, argc, argv) < argc)
        cli_usage_error("doctor takes no arguments");
    examine_machine(&diagnosis);
    if (json)
        json_diagnosis(&(struct json){ 0 }, NULL, &diagnosis);
    else
        print_table(&diagnosis);
    return EXIT_SUCCESS;
}
