// The values that a probe's description may hold.
#ifndef SPECULA_CORE_PROBE_DESC_H
#define SPECULA_CORE_PROBE_DESC_H

#include <specula/specula.h>

/// Copies the host's description to `ours`, at this library's size, and checks its values.
spc_result spci_read_probe_desc(spc_probe_desc *ours, const spc_probe_desc *theirs, spc_error *error);

/// Refuses a point that is not finite or is absurdly far. `setting` names it in errors.
spc_result spci_check_point(const char *setting, const double point[3], spc_error *error);

spc_result spci_check_rotation(const double rotation[4], spc_error *error);

#endif
