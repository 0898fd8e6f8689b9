// Scheduling the captures of live probes, within one budget for the whole set.
#ifndef SPECULA_CORE_CAPTURE_H
#define SPECULA_CORE_CAPTURE_H

#include "core/set.h"

/// Plans the frame's faces: those of captures under way, then of the most urgent new ones.
void spci_plan_captures(spc_set *set, uint32_t max_faces);

/// The slot whose capture under way `face` belongs to, or SPC_ERROR_STALE.
spc_result spci_find_capture(const spc_set *set, const spc_face *face, const spci_slot **slot, spc_error *error);

/// True for a probe that updates always and has been ready.
bool spci_is_steady(const spc_set *set, const spci_slot *slot);

#endif
