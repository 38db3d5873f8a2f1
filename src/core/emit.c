#include "core/emit.h"

void pfmx_emit(const struct job *job, struct pfmx_config *config)
{
    emit(job, true, config);
}
