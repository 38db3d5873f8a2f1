/* An encoded request for people to read: tables, and below them what tables cannot say. */
#ifndef CMD_PFMX_RESULT_TABLE_H
#define CMD_PFMX_RESULT_TABLE_H

#include "result.h"

/* Print the tables of events and registers, for each PMU that has any. */
void result_table(const struct request *request);

/* The line that starts those of one PMU. */
void result_heading(const struct pmu_choice *choice);

/* The rest is what result_table.c and result_notes.c share. */

/* NOLINTBEGIN(bugprone-macro-parentheses): `member` is declared */
#define FOR_EACH_MEMBER(member, result)                                                            \
    for (const struct pfmx_member *member = (result)->request->parsed.members;                     \
         member < (result)->request->parsed.members + (result)->request->parsed.count; member++)   \
        if (member->part == (result)->part)
/* NOLINTEND(bugprone-macro-parentheses) */

/* A PMU that Linux has no raw codes for keeps its hardware's rules, and so has a config. */
static inline bool is_for_linux(const struct result *result)
{
    return result->choice->options.rules == PFMX_RULES_LINUX && result->config->pmc_count == 0;
}

static inline bool has_boxes(const struct result *result)
{
    return is_unit(result->request, result->part) && result->choice->info.boxes > 1;
}

/* A member's name without its unit and box, which the heading and a column give. */
const char *short_name(const struct result *result, const struct pfmx_member *member);

/* What must hold outside a part's registers for the counts to be right. */
void print_part_notes(const struct result *result);

/* What follows the last part under Linux's rules. */
void print_linux_notes(const struct result *result);

#endif
