/* Calls of pfm_dispatch_events for the selected PMU, most of them valid. */
#ifndef TESTS_REQUESTS_CLASSIC_H
#define TESTS_REQUESTS_CLASSIC_H

#include <perfmon/pfmlib_amd64.h>
#include <perfmon/pfmlib_core.h>
#include <perfmon/pfmlib_coreduo.h>
#include <perfmon/pfmlib_gen_ia32.h>
#include <perfmon/pfmlib_i386_p6.h>
#include <perfmon/pfmlib_intel_atom.h>
#include <perfmon/pfmlib_intel_nhm.h>
#include <perfmon/pfmlib_itanium.h>
#include <perfmon/pfmlib_itanium2.h>
#include <perfmon/pfmlib_montecito.h>

#include "requests/choices.h"

union model_input {
    pfmlib_amd64_input_param_t amd64;
    pfmlib_core_input_param_t core;
    pfmlib_coreduo_input_param_t coreduo;
    pfmlib_gen_ia32_input_param_t gen_ia32;
    pfmlib_i386_p6_input_param_t i386_p6;
    pfmlib_intel_atom_input_param_t intel_atom;
    pfmlib_nhm_input_param_t nhm;
    pfmlib_ita_input_param_t ita;
    pfmlib_ita2_input_param_t ita2;
    pfmlib_mont_input_param_t mont;
};

/* The three Itanium models lay their output out alike. */
union model_output {
    pfmlib_amd64_output_param_t amd64;
    pfmlib_ita2_output_param_t itanium;
};

int selected_type(void);
bool is_itanium(int type);

void choose_input(struct choices *from, pfmlib_input_param_t *input);

/* Returns the size of the PMU's own struct, or 0 if it has none. */
size_t choose_model_input(struct choices *from, unsigned event_count, union model_input *model);

#endif
