/* Programs hold the public structs by value, so their sizes are fixed. From make renew-abi. */
#include <perfmon/pfmx.h>
#include <perfmon/pfmx_decode.h>
#include <perfmon/pfmx_export.h>
#include <perfmon/pfmx_host.h>
#include <perfmon/pfmx_perf_event.h>
#include <perfmon/pfmx_perfmon2.h>
#include <perfmon/pfmx_plan.h>
#include <perfmon/pfmx_request.h>
#include <perfmon/pfmx_search.h>
#include <perfmon/pfmx_verify.h>

/* The sizes with 64-bit pointers, and on i386. Other targets have no record. */
#if defined(__LP64__)
#define HAS_SIZE(name, lp64, ia32) (sizeof(struct name) == (lp64))
#elif defined(__i386__) && defined(__ELF__)
#define HAS_SIZE(name, lp64, ia32) (sizeof(struct name) == (ia32))
#else
#define HAS_SIZE(name, lp64, ia32) 1
#endif

#define SIZE(name, ...) _Static_assert(HAS_SIZE(name, __VA_ARGS__), #name ": see make renew-abi")

SIZE(pfmx_branch_trace, 44, 44);
SIZE(pfmx_config, 18176, 15476);
SIZE(pfmx_cover, 480, 412);
SIZE(pfmx_cpu, 224, 212);
SIZE(pfmx_decoded_counter, 3520, 3512);
SIZE(pfmx_decoded_register, 80, 72);
SIZE(pfmx_decoding, 147248, 146284);
SIZE(pfmx_ear, 32, 28);
SIZE(pfmx_encoding, 128, 116);
SIZE(pfmx_entry, 128, 116);
SIZE(pfmx_error, 1088, 1076);
SIZE(pfmx_event, 384, 384);
SIZE(pfmx_export, 64, 56);
SIZE(pfmx_field, 40, 36);
SIZE(pfmx_firmware_event, 12, 12);
SIZE(pfmx_hit, 32, 28);
SIZE(pfmx_ibs, 24, 24);
SIZE(pfmx_ipear, 16, 16);
SIZE(pfmx_lbr, 16, 16);
SIZE(pfmx_match, 392, 364);
SIZE(pfmx_matcher, 40, 36);
SIZE(pfmx_member, 616, 588);
SIZE(pfmx_modifier, 64, 56);
SIZE(pfmx_options, 632, 604);
SIZE(pfmx_pal, 64, 60);
SIZE(pfmx_part, 32, 24);
SIZE(pfmx_perf, 104, 92);
SIZE(pfmx_perf_event_box, 96, 96);
SIZE(pfmx_perf_event_context, 7568, 7496);
SIZE(pfmx_perf_event_count, 64, 60);
SIZE(pfmx_perf_event_descriptor, 12, 12);
SIZE(pfmx_perf_event_group, 928, 920);
SIZE(pfmx_perf_event_info, 13840, 13584);
SIZE(pfmx_perf_event_name, 576, 576);
SIZE(pfmx_perf_event_request, 96, 84);
SIZE(pfmx_perf_event_settings, 88, 88);
SIZE(pfmx_perf_event_source, 1720, 1688);
SIZE(pfmx_perfmon2_buffer, 720, 704);
SIZE(pfmx_perfmon2_context, 832, 808);
SIZE(pfmx_perfmon2_info, 1600, 1600);
SIZE(pfmx_perfmon2_message, 88, 84);
SIZE(pfmx_perfmon2_reason, 1552, 1552);
SIZE(pfmx_perfmon2_request, 88, 68);
SIZE(pfmx_perfmon2_sample, 112, 92);
SIZE(pfmx_plan, 72, 52);
SIZE(pfmx_plan_error, 1384, 1240);
SIZE(pfmx_plan_request, 88, 60);
SIZE(pfmx_pmu_info, 144, 116);
SIZE(pfmx_range, 24, 24);
SIZE(pfmx_ranges, 112, 112);
SIZE(pfmx_register, 48, 40);
SIZE(pfmx_request, 120, 92);
SIZE(pfmx_request_error, 1648, 1372);
SIZE(pfmx_run, 12584, 12452);
SIZE(pfmx_span, 16, 8);
SIZE(pfmx_suggestion, 272, 272);
SIZE(pfmx_target, 120, 112);
SIZE(pfmx_value, 88, 64);
