/* The layouts in which showevtinfo prints events. */
#ifndef CMD_SHOWEVTINFO_LISTING_H
#define CMD_SHOWEVTINFO_LISTING_H

#include "../choice.h"

struct shown_event {
    const struct pmu_choice *choice; /* the listing's, or one of its units */
    unsigned index;
    struct pfmx_entry entry;
};

struct listing {
    const struct pmu_choice *choice; /* the first of `pmu_count`; the others are its units */
    size_t pmu_count;
    struct shown_event *events;
    size_t count;
    bool is_whole;    /* no pattern has narrowed it */
    bool has_details; /* print_classic adds presets, MSR values, errata and refusals */
};

/* libpfm 3.10's layout, which scripts parse. */
void print_classic(const struct listing *listing);
/* -L: an event a line. */
void print_lines(const struct listing *listing);
/* Events that need no mask, EVENT.MASK and portable names, unless their table refuses them. */
void print_names(const struct listing *listing);
void print_json(const struct listing *listing);

#endif
