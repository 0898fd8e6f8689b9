// How many of a frame's rays go to the faces of relit probes, and not to the irradiance volume.
//
// A cube is traced in the volume's light, so one that is traced just after a sudden change is out of date at once. The
// faces therefore lend their share to the volume for a few frames, and take it back afterwards.
#ifndef SPECULA_CORE_IRRADIANCE_FACE_BUDGET_H
#define SPECULA_CORE_IRRADIANCE_FACE_BUDGET_H

#include <stdbool.h>
#include <stdint.h>

/// It starts as zero.
typedef struct spci_face_budget {
  bool lending;
  uint64_t lent;  ///< rays that the faces have yet to take back
} spci_face_budget;

/// Starts a loan, unless the last is still owed: a light that flickers must not keep the faces waiting.
void spci_start_lending(spci_face_budget *budget);

/// The faces' part of `rays`. `due` is what the frame's due faces would take. `stale` is what all stale cubes would,
/// or 0 if the volume's light is final; it is read only while `lending`.
uint64_t spci_face_share(spci_face_budget *budget, uint64_t rays, uint64_t due, uint64_t stale);

#endif
