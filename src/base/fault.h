/*
 * Why a request fails. A fault is finer than a status: it picks the message, and the classic
 * API's error code. In a message, @ stands for the text at fault and # for the PMU's name.
 */
#ifndef PFMX_BASE_FAULT_H
#define PFMX_BASE_FAULT_H

#include <perfmon/pfmx.h>

#include "generated.h"

/* A build without that family has no use for its many messages. */
#if WITH_ITANIUM
#define ITANIUM(message) message
#else
#define ITANIUM(message) ""
#endif

/* clang-format off */
#define FAULTS(X) \
    X(NULL_ARGUMENT, ARGUMENT, "an argument is NULL") \
    X(BAD_EVENT, ARGUMENT, "not a parsed event of #") \
    X(RESERVED_WORDS, ARGUMENT, "a struct's reserved words are not zero") \
    X(TOO_MANY_LISTED, LIMIT, "the list has more events than 100000, or than its workspace holds") \
    X(NO_ROOM_FOR_RECORDS, LIMIT, "beside the branch records of #, a set holds at most 31 events") \
    X(EVENT_TOO_LONG, LIMIT, "an event is longer than 4096 bytes") \
    X(GROUP_IN_SET, SYNTAX, "a set has no groups; give a list with braces to pfmx_request_parse") \
    X(NESTED_GROUP, SYNTAX, "a group cannot hold another \"{\"") \
    X(UNCLOSED_GROUP, SYNTAX, "\"{\" has no \"}\"") \
    X(UNOPENED_GROUP, SYNTAX, "\"}\" closes no group") \
    X(GROUP_LETTERS, SYNTAX, "a group takes only perf's letters, such as :uk, and not @") \
    X(WHICH_PMU, PMU, \
      "a code means different events on each core type; put the core type's name and \"::\", or " \
      "its folder, before it") \
    X(NO_EVENTS, SYNTAX, "no event is named") \
    X(TEXT_TOO_LONG, LIMIT, "the event list is longer than 4096 bytes") \
    X(TOO_MANY_MASKS, LIMIT, "an event takes at most 48 masks") \
    X(NAME_EXPECTED, SYNTAX, "a name is missing") \
    X(UNEXPECTED, SYNTAX, "unexpected @") \
    X(UNCLOSED, SYNTAX, "the closing / is missing") \
    X(UNCLOSED_QUOTE, SYNTAX, "the closing ' is missing") \
    X(BAD_NUMBER, SYNTAX, "@ is not a decimal or 0x number of at most 64 bits") \
    X(VALUE_EXPECTED, SYNTAX, "@ needs a value, after =") \
    X(NO_VALUE, SYNTAX, "give a select value, a perf code or register=value pairs") \
    X(NOT_A_PAIR, SYNTAX, "@ is not register=value, and only such pairs make one value") \
    X(UNKNOWN_REGISTER, SYNTAX, "# has no control register @") \
    X(BAD_REGISTER, ARGUMENT, "a register is not a PMC of #, or is given twice") \
    X(REGISTER_TWICE, SYNTAX, "the register @ is given two values") \
    X(TOO_MANY_REGISTERS, SYNTAX, "one value takes at most 40 controls, and 80 registers") \
    X(NO_PERF_CODE, UNSUPPORTED, "perf has no code for this on #; give register=value pairs") \
    X(NO_SELECTS, UNSUPPORTED, "no register of # selects an event; give an event's code or name") \
    X(OTHER_PMU, PMU, "@ does not name the PMU #, or an event of it") \
    X(UNKNOWN_EVENT, EVENT, "# has no event @") \
    X(UNKNOWN_MASK, MASK, "@ is neither a mask of this event nor a modifier") \
    X(UNKNOWN_TERM, MASK, "@ is neither an event of # nor a term that it takes") \
    X(MISSING_MASK, MISSING_MASK, "the event needs a mask") \
    X(MISSING_WORD, MISSING_MASK, "the event needs a mask") \
    X(MISSING_PART, MISSING_MASK, "an offcore event needs both a request and a response") \
    X(MISSING_VALUE, MISSING_MASK, \
      "the event counts nothing without a value in its extra MSR; name a mask, or give config1") \
    X(MISSING_METRIC, MISSING_MASK, "the event counts nothing without a replay metric as a mask") \
    X(SPLIT_RESPONSE, MASK_COMBINATION, \
      "on # local memory is split between LOCAL_DRAM and REMOTE_CACHE_FWD; name both or neither") \
    X(METRICS_DISAGREE, MASK_COMBINATION, \
      "the hardware would count every pairing of these metrics' bits; measure them in two runs") \
    X(VALUE_MASKS, MASK_COMBINATION, \
      "together these masks would count something else; name the event once for each") \
    X(MASKS_DISAGREE, MASK_COMBINATION, \
      "these masks need different register settings; name the event once for each") \
    X(NUMBER_WITH_MASK, MASK_COMBINATION, "a number must be the only mask") \
    X(FOREIGN_MODIFIER, MODIFIER, "# has no modifier @") \
    X(TWO_VALUES, MODIFIER, "@ contradicts an earlier value") \
    X(TWO_EXTRAS, MODIFIER, "two terms give its extra MSR different values") \
    X(PRESET, MODIFIER, "a modifier contradicts a value that the event itself sets") \
    X(INAPPLICABLE, MODIFIER, "a modifier or term does not apply to this event") \
    X(NO_LEVEL, MODIFIER, "it would count at no privilege level") \
    X(UNCORE_LEVEL, MODIFIER, "an uncore event counts at both u and k, or not at all") \
    X(UNFILTERED, MODIFIER, \
      "# counts it at every privilege level, in hosts and guests alike; name no level, or u:k") \
    X(USER_ONLY, MODIFIER, "it counts at user level only; name no level, or u") \
    X(NO_COUNTER, MODIFIER, "no counter takes this combination of masks and modifiers") \
    X(NOT_PRECISE, MODIFIER, "PEBS cannot sample this event at this precise level") \
    X(NEVER_PRECISE, MODIFIER, \
      "on # this event has no precise level; drop p, or use Linux's rules, which accept one") \
    X(FILTERED_PEBS, MODIFIER, "on # PEBS does not combine with c, i, e or t") \
    X(TSX_COMBINATION, MODIFIER, "intx and intxcp do not combine with t or with PEBS") \
    X(NEEDS_PEBS, MODIFIER, "the event counts only with PEBS on") \
    X(OTHER_TERM, MODIFIER, "the term is for another kind of MSR than this event's") \
    X(INVALID_BITS, RANGE, "the value sets bits that the event's MSR does not have on #") \
    X(REFUSED, UNSUPPORTED, "") \
    X(NO_GUEST, UNSUPPORTED, "without SVM there is no guest to count") \
    X(LONE_CHAIN, COMPANION, "it must follow the event whose overflows it is to count") \
    X(NO_MARKER, COMPANION, "it counts only what another event marks; add ") \
    X(OUT_OF_RANGE, RANGE, "@ is out of range") \
    X(TOO_WIDE, RANGE, "a value does not fit its field on #") \
    X(HIGH_THRESHOLD, RANGE, \
      ITANIUM("the event never occurs more than thres times in a cycle; give a lower thres")) \
    X(INEXACT, RANGE, \
      "the register holds that threshold as eight bits times a power of 4; give such a number") \
    X(UNLISTED_CODE, EVENT, "# has no event with this code, and takes no other codes") \
    X(UNKNOWN_BITS, RANGE, "the code sets bits that # does not have") \
    X(UNSUPPORTED, UNSUPPORTED, "this processor cannot count the event") \
    X(ABSENT_BITS, UNSUPPORTED, "this processor's CPUID denies the unit, or a setting that is asked of it") \
    X(ABSENT_BOX, UNSUPPORTED, "this processor has fewer boxes of #") \
    X(LACKING, UNSUPPORTED, "this processor lacks any-thread or TSX counting, which it needs") \
    X(AMBIGUOUS_LETTER, MODIFIER, \
      "here @ could be perf's letter or the hardware's bit; write e=1 or i for the bit, and ue or " \
      "uI for the letter") \
    X(LONE_LETTER, MODIFIER, \
      "# has no bit @, and perf's letter cannot stand alone; put a level such as u before it") \
    X(PERIOD_AND_FREQ, MODIFIER, "give a period or a frequency, but not both") \
    X(NOT_LEADER, MODIFIER, "only a group's first event can be pinned or exclusive") \
    X(LINUX_PRECISE, MODIFIER, "Linux cannot sample this event at this precise level") \
    X(NO_IDLE_FILTER, MODIFIER, "the driver of # refuses I") \
    X(IBS_LEVELS, MODIFIER, "Linux samples it by IBS, which counts at every level; name none") \
    X(IBS_PERIOD, RANGE, "IBS samples it, and its period is a multiple of 16") \
    X(SHORT_PERIOD, RANGE, "Linux refuses so short a period for this event") \
    X(PERIOD_TOO_SHORT, RANGE, "# cannot sample this event with so short a period") \
    X(PERIOD_TOO_LONG, RANGE, "the period is longer than a counter of # can be preloaded with") \
    X(CHAINED_PERIOD, MODIFIER, "a count that spans two counters takes no period") \
    X(LINUX_BITS, RANGE, "Linux refuses a bit of the value for this event's MSR") \
    X(FIELD_SAMPLED, MODIFIER, \
      "top-down fields, and the slots that lead them, take no period and cannot be precise") \
    X(FIELD_LEVELS, MODIFIER, "a top-down field counts at the levels of its slots, and no others") \
    X(FIELD_TWICE, MODIFIER, "a top-down field can be in a group only once") \
    X(NOT_FOR_LINUX, UNSUPPORTED, "perf has no raw code for an uncore or IBS event") \
    X(LINUX_REFUSED, UNSUPPORTED, "") \
    X(NO_TSX, UNSUPPORTED, "this processor lacks TSX") \
    X(IBS_LATENCY, RANGE, "IBS takes a latency that is a multiple of 128") \
    X(IBS_TWICE, OPTION, "ask for IBS by the options or by events, but not by both") \
    X(MIXED_FILTERS, NO_ASSIGNMENT, \
      "on # Linux lets two filter values overwrite each other; measure them in two runs") \
    X(NO_BOX, RANGE, "@ is past the last box of #") \
    X(TWO_BOXES, MODIFIER, "it names two different boxes") \
    X(SOME_BOXES, MODIFIER, "name a box for all events of #, or for none") \
    X(BOXES_IN_GROUP, MODIFIER, "a group cannot span boxes") \
    X(UNKNOWN_CODE, EVENT, "# cannot be programmed, and has no counter with this code") \
    X(UNUSED_FILTER, MODIFIER, "this event does not use ") \
    X(PRESET_FILTER, MODIFIER, "that contradicts the event's own value of ") \
    X(NO_FILTER_BITS, MODIFIER, "config1 sets bits that no filter of # has; use the named terms") \
    X(MISSING_FILTER, MODIFIER, "it counts only with a value for ") \
    X(BAD_FIELD, RANGE, "it gives an invalid value to ") \
    X(FILTER_CONFLICT, NO_ASSIGNMENT, "need different values in their box's ") \
    X(BAD_RULES, OPTION, "the options name no known rules") \
    X(UNIT_IN_LINUX, OPTION, "an event list for Linux cannot set up the LBR or IBS") \
    X(BAD_LEVELS, OPTION, "# cannot count at the privilege levels of the options") \
    X(BAD_TARGET, OPTION, "# does not have the target's counters, addresses or kernel level") \
    X(NO_UNIT, OPTION, "# lacks a unit that the options use") \
    X(BAD_SETTING, OPTION, "a unit's setting does not fit its field on #") \
    X(SHORT_OP_PERIOD, OPTION, "IBS on # takes an op period of at least 144") \
    X(NO_UOP_SAMPLING, OPTION, "IBS on # cannot count micro-ops") \
    X(SHARED_BUFFER, OPTION, ITANIUM("the IP-EAR and the branch trace share one buffer")) \
    X(IGNORES_FILTER, OPTION, \
      ITANIUM("the event ignores a filter that is in use; add noqual to count it all the same")) \
    X(RANGE_LEVELS, OPTION, \
      ITANIUM("with a range in use, an event cannot have levels of its own")) \
    X(MATCHER2_EVENTS, OPTION, \
      ITANIUM("the second opcode matcher serves only retired-instruction events")) \
    X(CODE_RANGE, OPTION, ITANIUM("give one to four code ranges, each ending after it starts")) \
    X(DATA_RANGE, OPTION, ITANIUM("give one to four data ranges, each ending after it starts")) \
    X(CODE_ALIGNMENT, OPTION, ITANIUM("a code range must start and end at multiples of 16")) \
    X(CODE_TOO_BIG, OPTION, ITANIUM("the debug registers cannot cover so large a code range")) \
    X(DATA_TOO_BIG, OPTION, ITANIUM("the debug registers cannot cover so large a data range")) \
    X(TOO_FEW_CHANNELS, OPTION, \
      ITANIUM("the events watch fewer channels than there are code ranges")) \
    X(TOO_MANY_RANGES, OPTION, \
      ITANIUM("these events take one code range, or two in fine mode if none sees prefetches")) \
    X(FETCH_KIND, OPTION, \
      ITANIUM("say whether the code range is to see demand fetches or prefetches")) \
    X(CHANNEL_1_BUSY, OPTION, ITANIUM("the event miscounts while channel 1 holds a code range")) \
    X(BARRED_CHANNEL, OPTION, \
      ITANIUM("the code range needs a channel of the other opcode matcher")) \
    X(TOO_MANY_EVENTS, NO_ASSIGNMENT, \
      "no PMU counts more than 32 events at once; measure them in several runs") \
    X(NO_PARTNER, NO_ASSIGNMENT, "it needs a partner beside it (for Linux, in its braces); add ") \
    X(FIELD_CONFLICT, NO_ASSIGNMENT, "share one setting of ") \
    X(CHAIN_WITH_PERIOD, NO_ASSIGNMENT, \
      "do not go together, since a period makes the counters overflow at 64 bits, past CHAIN") \
    X(FIRMWARE_FULL, NO_ASSIGNMENT, "are more than the firmware counts at once") \
    X(NO_PLACEMENT, NO_ASSIGNMENT, "") \
    X(UNSCHEDULED, NO_ASSIGNMENT, "do not run as one group, the way Linux places events") \
    X(IBS_NOT_ALONE, NO_ASSIGNMENT, "Linux samples it by IBS, so no other event can share its group") \
    X(IBS_IN_GROUP, NO_ASSIGNMENT, "cannot share a group, since Linux samples one of them by IBS") \
    X(TWO_FOLDERS, NO_ASSIGNMENT, "are for the cores of different folders, which no group spans") \
    X(UNAVAILABLE, NO_ASSIGNMENT, "") \
    X(UNIT_CONFLICT, NO_ASSIGNMENT, "") \
    X(EVENT_SETS, NO_ASSIGNMENT, \
      ITANIUM("are in more event sets than their cache can select at once")) \
    X(TWO_CANCELS, NO_ASSIGNMENT, \
      ITANIUM("are L2 cancel events, of which one counts at a time")) \
    X(TRACE_WITH_DEAR, NO_ASSIGNMENT, \
      ITANIUM("would run the branch trace beside a D-EAR in TLB or ALAT mode"))
/* clang-format on */

enum fault {
    FAULT_NONE,
#define X(name, status, message) FAULT_##name,
    FAULTS(X)
#undef X
};

enum pfmx_status pfmx_fault_status(enum fault fault);
const char *pfmx_fault_message(enum fault fault);

#endif
