/* The lines of standard input as requests, in constant memory. */
#ifndef CMD_PFMX_BATCH_H
#define CMD_PFMX_BATCH_H

#include "../event_list.h"

/*
 * Call `answer` with the events of each line that has more than blanks and a comment. A line that
 * is not a list, or is longer than PFMX_MAX_TEXT, is refused here. Returns EXIT_REFUSED if any line
 * was refused, here or by `answer`.
 */
int run_batch(int (*answer)(void *state, const struct event_list *events), void *state, bool json);

#endif
