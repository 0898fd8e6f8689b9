// Noticing what has changed in a proxy, and by how much.
#ifndef SPECULA_CORE_IRRADIANCE_CHANGES_H
#define SPECULA_CORE_IRRADIANCE_CHANGES_H

#include "core/irradiance/schedule.h"
#include "core/proxy/proxy.h"

typedef struct spci_seen_instance {
  uint32_t generation;  ///< 0 unless rays meet it
  uint32_t pose;
  spc_transform transform;
  double centre[3], radius;
  uint32_t times_passed_over;  ///< since it changed
} spci_seen_instance;

/// A proxy and a sky as they were last seen. Set `proxy`, and then call spci_create_snapshot.
typedef struct spci_snapshot {
  const spc_proxy *proxy;
  bool taken;
  spc_light *lights;
  uint32_t light_count;
  spci_seen_instance *instances;
  uint32_t next_instance;
  uint32_t instances_left;  ///< to compare
  uint64_t light_revision, instance_revision;
  bool static_only;
  float sky[3];
  uint64_t sky_revision;
} spci_snapshot;

bool spci_create_snapshot(spci_snapshot *seen, const spc_allocator *allocator);
void spci_destroy_snapshot(spci_snapshot *seen, const spc_allocator *allocator);

typedef struct spci_surroundings {
  const float *sky;       ///< its colour
  uint64_t sky_revision;  ///< of its cube
  bool static_only;
  uint64_t max_instances;  ///< whose changes are noted in this call: the nearest and most changed
  const spc_set *set;      ///< for its eyes
} spci_surroundings;

/// Notes the changes since the last call with the schedule. The proxy's table must be up to date. In the first call
/// only dynamic instances count as changes. Returns whether there were any.
bool spci_note_changes(spci_snapshot *seen, const spci_surroundings *now, spci_schedule *schedule);

#endif
