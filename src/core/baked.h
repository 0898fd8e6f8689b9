// Baked probes: a KTX2 file for each part, each of which describes the probe.
#ifndef SPECULA_CORE_BAKED_H
#define SPECULA_CORE_BAKED_H

#include <specula/specula.h>

/// Copies the host's struct to `ours`, at this library's size, and checks all but its parts.
spc_result spci_read_baked_desc(spc_baked *ours, const spc_baked *theirs, spc_error *error);

#endif
