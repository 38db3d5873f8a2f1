/* The events that requests are drawn from. Most of them compete for something. */
#include "support/oracle.h"

#define ON(n)            (UINT32_C(1) << (n))
#define RUN(first, last) (2 * ON(last) - ON(first))
#define FIXED(n)         ON(16 + (n))

/* An event, its counters, and what else it needs. */
#define EVENT(name, ...)                                                                           \
    {                                                                                              \
        .text = (name), .counters = __VA_ARGS__                                                    \
    }

#define MSR(pmc, held)  .pmcs = { pmc }, .pmc_count = 1, .value = (held)
#define OFFCORE(held)   .pmcs = { 19, 31 }, .pmc_count = 2, .value = (held)
#define OFFMODULE(held) .pmcs = { 33, 34, 35, 36 }, .pmc_count = 4, .value = (held)
#define LATENCY(cycles) MSR(18, cycles), .traits = TAKEN_ALONE | USES_PEBS
#define FRONTEND(held)  MSR(32, held), .traits = TAKEN_ALONE

static const struct sample p6[] = {
    EVENT("FLOPS", ON(0)),
    EVENT("MUL", ON(1)),
    EVENT("cycles", RUN(0, 1)),
    EVENT("instructions", RUN(0, 1)),
};

static const struct sample core[] = {
    EVENT("FP_ASSIST", ON(1)),
    EVENT("RS_UOPS_DISPATCHED_CYCLES:PORT_0", ON(0)),
    EVENT("PAGE_WALKS:COUNT", RUN(0, 1)),
    EVENT("INSTRUCTIONS_RETIRED", RUN(0, 1) | FIXED(0)),
    EVENT("UNHALTED_CORE_CYCLES", RUN(0, 1) | FIXED(1)),
    EVENT("UNHALTED_CORE_CYCLES:c=1", RUN(0, 1)),
    EVENT("UNHALTED_REFERENCE_CYCLES", FIXED(2)),
    EVENT("INST_RETIRED:ANY_P:p", ON(0), .traits = USES_PEBS),
};

static const struct sample ix86arch[] = {
    EVENT("UNHALTED_REFERENCE_CYCLES", RUN(0, 1) | FIXED(2), .traits = REFERENCE),
    EVENT("UNHALTED_CORE_CYCLES", RUN(0, 1) | FIXED(1)),
    EVENT("INSTRUCTIONS_RETIRED", RUN(0, 1) | FIXED(0)),
    EVENT("LAST_LEVEL_CACHE_MISSES", RUN(0, 1)),
};

static const struct sample wsm[] = {
    EVENT("L1D:REPL", RUN(0, 1)),
    EVENT("cycles:t", RUN(0, 3) | FIXED(1)),
    EVENT("UNHALTED_REFERENCE_CYCLES", FIXED(2)),
    EVENT("OFFCORE_RESPONSE_0:DMND_RFO:UNCORE_HIT", RUN(0, 3), MSR(19, 0x102)),
    EVENT("OFFCORE_RESPONSE_0:WB:UNCORE_HIT", RUN(0, 3), MSR(19, 0x108)),
    EVENT("OFFCORE_RESPONSE_1:WB:UNCORE_HIT", RUN(0, 3), MSR(31, 0x108)),
    EVENT("MEM_INST_RETIRED:LATENCY_ABOVE_THRESHOLD:ldlat=8", RUN(0, 3), MSR(18, 8),
          .traits = USES_PEBS),
    EVENT("MEM_INST_RETIRED:LATENCY_ABOVE_THRESHOLD:ldlat=9", RUN(0, 3), MSR(18, 9),
          .traits = USES_PEBS),
    EVENT("UNC_CLK_UNHALTED", ON(20)),
    EVENT("UNC_LLC_HITS:READ", RUN(21, 28)),
};

static const struct sample hsw[] = {
    EVENT("L1D_PEND_MISS.PENDING", ON(2)),
    EVENT("CYCLE_ACTIVITY.STALLS_L1D_PENDING", ON(2)),
    EVENT("INST_RETIRED.PREC_DIST", ON(1)),
    EVENT("L2_RQSTS.MISS", RUN(0, 7)),
    EVENT("L2_RQSTS.MISS:intxcp", ON(2)),
    EVENT("BR_INST_RETIRED.NEAR_CALL", RUN(0, 7)),
    EVENT("BR_INST_RETIRED.NEAR_CALL:p", RUN(0, 3), .traits = USES_PEBS),
    EVENT("MEM_LOAD_UOPS_RETIRED.L1_HIT", RUN(0, 3)),
    EVENT("cycles", RUN(0, 7) | FIXED(1)),
    EVENT("instructions", RUN(0, 7) | FIXED(0)),
    EVENT("ref-cycles", FIXED(2)),
    EVENT("OFFCORE_RESPONSE.DEMAND_DATA_RD.L3_MISS.ANY_RESPONSE", RUN(0, 3), OFFCORE(0x3fffc00001)),
    EVENT("OFFCORE_RESPONSE.DEMAND_RFO.L3_MISS.ANY_RESPONSE", RUN(0, 3), OFFCORE(0x3fffc00002)),
    EVENT("OFFCORE_RESPONSE.DEMAND_CODE_RD.L3_MISS.ANY_RESPONSE", RUN(0, 3), OFFCORE(0x3fffc00004)),
    EVENT("MEM_TRANS_RETIRED.LOAD_LATENCY_GT_4", ON(3), LATENCY(4)),
};

static const struct sample skl[] = {
    EVENT("FRONTEND_RETIRED.L1I_MISS", RUN(0, 3), FRONTEND(0x12)),
    EVENT("MEM_TRANS_RETIRED.LOAD_LATENCY_GT_8", RUN(0, 3), LATENCY(8)),
    EVENT("cycles", RUN(0, 7) | FIXED(1)),
    EVENT("CPU_CLK_UNHALTED.THREAD_ANY", RUN(0, 7) | FIXED(1)),
    EVENT("instructions", RUN(0, 7) | FIXED(0)),
    EVENT("ref-cycles", FIXED(2)),
    EVENT("INST_RETIRED.PREC_DIST", ON(1)),
    EVENT("INST_RETIRED.TOTAL_CYCLES_PS", ON(0) | RUN(2, 3)),
};

static const struct sample spr[] = {
    EVENT("TOPDOWN.SLOTS", FIXED(3)),
    EVENT("TOPDOWN.SLOTS_P", RUN(0, 7)),
    EVENT("TOPDOWN.BAD_SPEC_SLOTS", ON(0)),
    EVENT("INST_RETIRED.PREC_DIST", FIXED(0)),
    EVENT("INST_RETIRED.ANY_P", RUN(0, 7) | FIXED(0)),
    EVENT("CPU_CLK_UNHALTED.REF_TSC_P", RUN(0, 7) | FIXED(2)),
    EVENT("CPU_CLK_UNHALTED.REF_TSC", FIXED(2)),
    EVENT("EXE.AMX_BUSY", RUN(0, 7)),
    EVENT("MEM_LOAD_RETIRED.L1_HIT:pp", RUN(0, 3), .traits = USES_PEBS),
    EVENT("OCR.DEMAND_DATA_RD.ANY_RESPONSE", RUN(0, 3), OFFCORE(0x10001)),
    EVENT("OCR.DEMAND_RFO.ANY_RESPONSE", RUN(0, 3), OFFCORE(0x3f3ffc0002)),
    EVENT("cpu/event=0x2b,umask=1,offcore_rsp=0x10004/", RUN(0, 3), OFFCORE(0x10004)),
    EVENT("MEM_TRANS_RETIRED.LOAD_LATENCY_GT_4", RUN(1, 7), LATENCY(4) | NEEDS_HELPER),
    EVENT("LD_BLOCKS.STORE_FORWARD", RUN(0, 3), .traits = HELPER),
    EVENT("MEM_TRANS_RETIRED.LOAD_LATENCY_GT_8:k", RUN(1, 7),
          LATENCY(8) | NEEDS_HELPER | IN_KERNEL),
};

static const struct sample glm[] = {
    EVENT("OFFCORE_RESPONSE.DEMAND_RFO.OUTSTANDING", RUN(0, 3), MSR(19, 0x4000000002)),
    EVENT("OFFCORE_RESPONSE.DEMAND_DATA_RD.OUTSTANDING", RUN(0, 3), MSR(19, 0x4000000001)),
    EVENT("OFFCORE_RESPONSE.DEMAND_RFO.L2_HIT", RUN(0, 3), OFFCORE(0x40002)),
    EVENT("OFFCORE_RESPONSE:request=DEMAND_RFO:response=ANY_RESPONSE", RUN(0, 3), OFFCORE(0x10002)),
    EVENT("MEM_UOPS_RETIRED.ALL_LOADS:p", ON(0), .traits = USES_PEBS),
    EVENT("cycles", RUN(0, 3) | FIXED(1)),
};

static const struct sample knl[] = {
    EVENT("OFFCORE_RESPONSE.PARTIAL_WRITES.ANY_RESPONSE", RUN(0, 1), MSR(31, 0x10100)),
    EVENT("OFFCORE_RESPONSE.DEMAND_RFO.OUTSTANDING", RUN(0, 1), MSR(19, 0x4000000002)),
    EVENT("OFFCORE_RESPONSE.DEMAND_RFO.ANY_RESPONSE", RUN(0, 1), OFFCORE(0x10002)),
    EVENT("instructions", RUN(0, 1) | FIXED(0)),
};

static const struct sample lnl_skt[] = {
    EVENT("TOPDOWN_BAD_SPECULATION.ALL", RUN(0, 7) | FIXED(4)),
    EVENT("TOPDOWN_FE_BOUND.ALL", RUN(0, 7) | FIXED(5)),
    EVENT("TOPDOWN_RETIRING.ALL", RUN(0, 7) | FIXED(6)),
    EVENT("cycles", RUN(0, 7) | FIXED(1)),
    EVENT("MEM_UOPS_RETIRED.LOAD_LATENCY_GT_4", RUN(0, 1), LATENCY(4)),
    EVENT("OCR.DEMAND_DATA_RD.ANY_RESPONSE", RUN(0, 7), OFFCORE(0x10001)),
    EVENT("OCR.DEMAND_RFO.ANY_RESPONSE", RUN(0, 7), OFFCORE(0x10002)),
    EVENT("OCR.DEMAND_CODE_RD.ANY_RESPONSE", RUN(0, 7), OFFCORE(0x10004)),
};

static const struct sample nvl_cyc[] = {
    EVENT("MEM_LOAD_L2_MISS_RETIRED.L3_HIT_SAME_CBB", RUN(0, 3), OFFMODULE(0xed000400000001)),
    EVENT("MEM_LOAD_L2_MISS_RETIRED.MEM_REGION_1", RUN(0, 3), OFFMODULE(0xf5020000000001)),
    EVENT("MEM_LOAD_L2_MISS_RETIRED.L3_MISS", RUN(0, 3), OFFMODULE(0xff03f000000001)),
    EVENT("cpu/event=0xd6,umask=8,config1=5/", RUN(0, 3), OFFMODULE(5)),
    EVENT("L2_RQSTS.MISS", RUN(0, 7)),
    EVENT("MEM_LOAD_RETIRED.L1_HIT:p", RUN(0, 3)), /* its PEBS has no PEBS_ENABLE */
};

#define BPU(escr)        (RUN(0, 1) | RUN(9, 10)), .pmcs = { escr, (escr) + 32 }
#define FLAME(escr)      (RUN(4, 5) | RUN(13, 14)), .pmcs = { escr, (escr) + 32 }
#define IQ(side0, side1) (RUN(6, 8) | RUN(15, 17)), .pmcs = { side0, side1 }

static const struct sample netburst[] = {
    EVENT("BPU_fetch_request:TCMISS", BPU(0)),
    EVENT("ITLB_reference:HIT", BPU(3)),
    EVENT("global_power_events:RUNNING", BPU(6)),
    EVENT("IOQ_allocation:ALL_READ", BPU(6), .traits = EARLY_SIDE_0),
    EVENT("BSQ_cache_reference:RD_2ndL_HITS", BPU(7)),
    EVENT("IOQ_active_entries:TYPE_BIT0", RUN(9, 10), .pmcs = { 0, 38 }),
    EVENT("BSQ_allocation:REQ_TYPE0", RUN(0, 1), .pmcs = { 7 }),
    EVENT("BSQ_active_entries:REQ_TYPE0", RUN(9, 10), .pmcs = { 0, 39 }),
    EVENT("tc_ms_xfer:CISC", RUN(2, 3) | RUN(11, 12), .pmcs = { 8, 40 }),
    EVENT("x87_FP_uop:ALL", FLAME(12)),
    EVENT("x87_FP_uop:TAG0", FLAME(12), .marks = TAG_0),
    EVENT("execution_event:NBOGUS0:BOGUS1", IQ(21, 52), .counts = TAG_0 | TAG_1),
    EVENT("packed_SP_uop:TAG1", FLAME(12), .marks = TAG_1),
    EVENT("execution_event:NBOGUS1", IQ(21, 52), .counts = TAG_1),
    EVENT("resource_stall:SBFULL", IQ(17, 49)),
    EVENT("uops_type:TAGLOADS", IQ(18, 50), .marks = UOP_TYPE),
    EVENT("front_end_event:NBOGUS", IQ(21, 52), .counts = UOP_TYPE),
    EVENT("uops_retired:NBOGUS", IQ(20, 51)),
    EVENT("branch_retired:MMNP", IQ(21, 52)),
    EVENT("replay_event:SP_LD_RET", IQ(21, 52), .counts = SPLIT_LOAD, .value = 0x100040001),
    EVENT("load_port_replay:SPLIT_LD", FLAME(13), .marks = SPLIT_LOAD),
    EVENT("memory_complete:LSC", FLAME(13)),
    EVENT("store_port_replay:SPLIT_ST", FLAME(13), .marks = SPLIT_STORE),
    EVENT("replay_event:SP_ST_RET", IQ(21, 52), .counts = SPLIT_STORE, .value = 0x100040002),
    EVENT("MOB_load_replay:PARTIAL_DATA:UNALGN_ADDR", BPU(2), .marks = MOB_REPLAY),
    EVENT("replay_event:MOB_LD_REPLAY", IQ(21, 52), .counts = MOB_REPLAY, .value = 0x100020001),
    EVENT("replay_event:NBOGUS:DTLB_LD_MISS", IQ(21, 52), .value = 0x100000401),
    EVENT("replay_event:NBOGUS:DTLB_ST_MISS", IQ(21, 52), .value = 0x100000402),
};

static const struct sample fam10h[] = {
    EVENT("CPU_CLK_UNHALTED", RUN(0, 3)),
    EVENT("RETIRED_INSTRUCTIONS", RUN(0, 3)),
    EVENT("DATA_CACHE_ACCESSES", RUN(0, 3)),
    EVENT("IBSFETCH_EVENT:RANDOM", ON(6)),
};

static const struct sample fam15h[] = {
    EVENT("DISPATCHED_FPU_OPS:OPS_PIPE0:OPS_PIPE1", RUN(3, 5)),
    EVENT("DISPATCHED_FPU_OPS:OPS_PIPE0:OPS_DUAL_PIPE0", ON(3)),
    EVENT("RETIRED_SSE_OPS:ALL", ON(3)),
    EVENT("DECODER_EMPTY", RUN(0, 2)),
    EVENT("CPU_CLK_UNHALTED", RUN(0, 2)),
    EVENT("RETIRED_INSTRUCTIONS", RUN(0, 5)),
    EVENT("DATA_CACHE_ACCESSES", RUN(0, 5)),
};

static const struct sample zen3[] = {
    EVENT("ls_alloc_mab_count", ON(0) | ON(2) | ON(4), .traits = MERGED),
    EVENT("r5f", ON(0) | ON(2) | ON(4), .traits = MERGED),
    EVENT("fp_ret_sse_avx_ops.mac_flops", ON(0) | ON(2) | ON(4), .traits = MERGED),
    EVENT("cycles", RUN(0, 5)),
    EVENT("instructions", RUN(0, 5)),
};

static const struct sample zen5[] = {
    EVENT("fp_ret_sse_avx_ops.mac_flops", ON(0) | ON(2) | ON(4), .traits = MERGED),
    EVENT("r103", ON(0) | ON(2) | ON(4), .traits = MERGED),
    EVENT("r5f", RUN(0, 5)),
    EVENT("cycles", RUN(0, 5)),
    EVENT("instructions", RUN(0, 5)),
    EVENT("branches", RUN(0, 5)),
};

static const struct sample arm[] = {
    EVENT("CPU_CYCLES", RUN(0, 5) | ON(31)),
    EVENT("INST_RETIRED", RUN(0, 5)),
    EVENT("CHAIN", ON(1) | ON(3) | ON(5), .traits = CHAIN),
};

static const struct sample itanium[] = {
    EVENT("CPU_CYCLES", RUN(4, 7)),
    EVENT("LOADS_RETIRED", RUN(4, 7)),
    EVENT("IA64_INST_RETIRED", RUN(4, 5)),
};

#define L1(number)          .traits = L1_SET, .set = (number)
#define L2(number, further) .traits = L2_SET | (further), .set = (number)

static const struct sample itanium2[] = {
    EVENT("CPU_CYCLES", RUN(4, 7)),
    EVENT("L1D_READS_SET0", RUN(4, 7), L1(0)),
    EVENT("DATA_REFERENCES_SET0", RUN(4, 7), L1(0)),
    EVENT("L1D_READS_SET1", RUN(4, 7), L1(1)),
    EVENT("L2_BAD_LINES_SELECTED_ANY", RUN(4, 7), L2(3, 0)),
    EVENT("L2_BYPASS_L2_DATA1", RUN(4, 7), L2(3, VARIANT)),
    EVENT("L2_BYPASS_L2_DATA2", RUN(4, 7), L2(3, VARIANT), .umask = 1),
    EVENT("L2_L3ACCESS_CANCEL_ANY", ON(4), L2(1, 0), .umask = 9),
    EVENT("L2_DATA_REFERENCES_L2_ALL", RUN(4, 7), L2(1, 0), .umask = 3),
    EVENT("L2_OZQ_CANCELS0_ANY", RUN(4, 7), L2(0, VARIANT | CANCELS)),
    EVENT("DATA_EAR_CACHE_LAT4", RUN(4, 7), .traits = DEAR_CACHE),
    EVENT("DATA_EAR_CACHE_LAT8", RUN(4, 7), .traits = DEAR_CACHE, .umask = 1),
    EVENT("DATA_EAR_TLB_ALL", RUN(4, 7), .traits = DEAR_TLB, .umask = 0xe),
    EVENT("BRANCH_EVENT", RUN(4, 7), .traits = TRACES),
};

static const struct sample montecito[] = {
    EVENT("CPU_OP_CYCLES_ALL", RUN(4, 15)),
    EVENT("BUS_ALL_ANY", RUN(4, 9)),
    EVENT("DATA_REFERENCES_SET0", RUN(4, 15), L1(0)),
    EVENT("L2D_BYPASS_L2_DATA1", RUN(4, 9), L2(1, VARIANT)),
    EVENT("L2D_OZQ_RELEASE", RUN(4, 9), L2(1, 0)),
    EVENT("L2D_BYPASS_L2_DATA2", RUN(4, 9), L2(1, VARIANT), .umask = 1),
    EVENT("L2D_BYPASS_L3_DATA1", RUN(4, 9), L2(1, VARIANT), .umask = 2),
    EVENT("L2D_REFERENCES_ALL", RUN(4, 9), L2(2, VARIANT), .umask = 3),
    EVENT("L2D_OPS_ISSUED_STORE", RUN(4, 9), L2(7, VARIANT), .umask = 3),
    EVENT("L2D_FILL_MESI_STATE_E", RUN(4, 9), L2(8, VARIANT), .umask = 1),
    EVENT("L2D_OZQ_CANCELS0_ACQ", RUN(4, 9), L2(0, VARIANT | CANCELS), .umask = 6),
    EVENT("LOADS_RETIRED", RUN(4, 15), L1(3)),
    EVENT("DATA_EAR_TLB_ALL", RUN(4, 15), .traits = DEAR_TLB, .umask = 0xe),
    EVENT("ETB_EVENT", RUN(4, 15), .traits = TRACES),
};

static const struct sample apple_m1[] = {
    EVENT("cycles", ON(0) | RUN(2, 9)),
    EVENT("L1D_TLB_FILL", RUN(2, 9)),
    EVENT("rf5", ON(2) | ON(4) | ON(6)),
    EVENT("r0fd", ON(2) | ON(4) | ON(6)),
    EVENT("rf8", RUN(2, 7)),
    EVENT("INST_BRANCH", RUN(5, 7)),
    EVENT("INST_INT_LD", RUN(5, 7)),
    EVENT("INST_ALL", ON(1) | ON(7)),
    EVENT("RETIRE_UOP", ON(7)),
    EVENT("r9f", ON(7)),
};

static const struct sample apple_m4[] = {
    EVENT("cycles", ON(0) | RUN(2, 9)), EVENT("L1D_TLB_FILL", RUN(2, 9)),
    EVENT("INST_ALL", RUN(1, 7)),       EVENT("INST_BRANCH", RUN(2, 7)),
    EVENT("RETIRE_UOP", RUN(2, 7)),
};

#define SAMPLES(name) name, sizeof(name) / sizeof((name)[0])
#define FIXED_3       RUN(16, 18)
#define FIXED_4       RUN(16, 19)
#define FIXED_E_CORE  (FIXED_3 | RUN(20, 22))

const struct model oracle_models[] = {
    { "p6", SAMPLES(p6), RUN(0, 1), 0, 0, 2, 3, &oracle_plain },
    { "core", SAMPLES(core), RUN(0, 1) | FIXED_3, 0, FIXED_3, 18, 5, &oracle_intel },
    { "ix86arch", SAMPLES(ix86arch), RUN(0, 1) | FIXED_3, 0, FIXED_3, 17, 5,
      &oracle_architectural },
    { "wsm", SAMPLES(wsm), RUN(0, 3) | FIXED_3 | RUN(20, 28), 0, FIXED_3, 32, 6, &oracle_nehalem },
    { "hsw", SAMPLES(hsw), RUN(0, 3) | FIXED_3, RUN(4, 7), FIXED_3, 32, 7, &oracle_intel },
    { "skl", SAMPLES(skl), RUN(0, 3) | FIXED_3, RUN(4, 7), FIXED_3, 33, 5, &oracle_intel },
    { "spr", SAMPLES(spr), RUN(0, 7) | FIXED_4, 0, FIXED_4, 33, 7, &oracle_intel },
    { "glm", SAMPLES(glm), RUN(0, 3) | FIXED_3, 0, FIXED_3, 32, 5, &oracle_intel },
    { "knl", SAMPLES(knl), RUN(0, 1) | FIXED_3, 0, FIXED_3, 32, 4, &oracle_intel },
    { "lnl_skt", SAMPLES(lnl_skt), RUN(0, 7) | FIXED_E_CORE, 0, FIXED_E_CORE, 32, 6,
      &oracle_intel },
    { "nvl_cyc", SAMPLES(nvl_cyc), RUN(0, 7) | FIXED_4, 0, FIXED_4, 37, 6, &oracle_intel },
    { "netburst", SAMPLES(netburst), RUN(0, 17), 0, 0, 65, 9, &oracle_netburst },
    { "fam10h", SAMPLES(fam10h), RUN(0, 3) | ON(6), 0, 0, 7, 6, &oracle_plain },
    { "fam15h", SAMPLES(fam15h), RUN(0, 5), 0, 0, 6, 6, &oracle_plain },
    { "zen3", SAMPLES(zen3), RUN(0, 5), 0, 0, 6, 6, &oracle_zen },
    { "zen5", SAMPLES(zen5), RUN(0, 5), 0, 0, 6, 6, &oracle_zen },
    { "arm_n1", SAMPLES(arm), RUN(0, 5) | ON(31), 0, ON(31), 32, 9, &oracle_arm },
    { "arm_e1", SAMPLES(arm), RUN(0, 5), ON(31), ON(31), 32, 9, &oracle_arm },
    { "itanium", SAMPLES(itanium), RUN(4, 7), 0, 0, 8, 4, &oracle_plain },
    { "itanium2", SAMPLES(itanium2), RUN(4, 7), 0, 0, 13, 4, &oracle_itanium2 },
    { "montecito", SAMPLES(montecito), RUN(4, 15), 0, 0, 41, 7, &oracle_montecito },
    { "apple_m1", SAMPLES(apple_m1), RUN(0, 9), 0, RUN(0, 1), 7, 7, &oracle_apple },
    { "apple_m4", SAMPLES(apple_m4), RUN(0, 9), 0, RUN(0, 1), 7, 9, &oracle_apple },
};

const size_t oracle_model_count = sizeof oracle_models / sizeof oracle_models[0];
