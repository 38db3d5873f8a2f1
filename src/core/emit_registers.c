#include "core/emit.h"

void pfmx_emit_registers(const struct job *job, struct pfmx_config *config)
{
    emit(job, false, config);
}
