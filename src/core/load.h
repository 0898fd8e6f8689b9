// Streaming baked probes in.
#ifndef SPECULA_CORE_LOAD_H
#define SPECULA_CORE_LOAD_H

#include "core/set.h"

/// Lists the nearest baked probes that need their cubes and have a place for them.
void spci_plan_loads(spc_set *set, uint64_t most);

#endif
