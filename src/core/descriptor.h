// Structs that start with their size, from hosts built against any version of the headers.
#ifndef SPECULA_CORE_DESCRIPTOR_H
#define SPECULA_CORE_DESCRIPTOR_H

#include <specula/specula.h>

/// Copies the host's struct over `ours`, which holds the defaults, so that the fields it lacks keep
/// theirs. Refuses null, an unset size and a struct newer than ours. `type` names it in errors.
spc_result spci_read_desc(void *ours, const void *theirs, const char *type, spc_error *error);

/// Fills as much of the host's struct as its size covers, with the same refusals.
spc_result spci_write_desc(void *theirs, const void *ours, const char *type, spc_error *error);

/// The body of an spc_init function: gives `size` bytes of the host's struct their defaults.
void spci_fill_desc(void *theirs, size_t size, const void *defaults);

#endif
