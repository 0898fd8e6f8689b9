// The scene's irradiance volume: filling it, its file in a bake, and giving it to a storage of probes.
#ifndef APP_BAKE_VOLUME_H
#define APP_BAKE_VOLUME_H

#include "bake/lighting.h"
#include "base/file.h"

/// The region's name in a bake.
#define VOLUME_FILE "irradiance.spci"

/// A filled region, and what it is filled again with. All zero is no volume.
typedef struct scene_volume {
  void *region;
  size_t size;
  const gpu *device;
  uint32_t rays, layers;
} scene_volume;

/// Lays out a volume for the static scene, fills it and waits. It makes none if the options or the probes ask for none.
/// The proxy must not be serving a storage. Call volume_free afterwards, even on failure.
bool volume_fill(gpu *device, renderer *r, scene_proxy *proxy, const probe_list *probes,
                 const lighting_options *options, scene_volume *made, fault *why);

/// Maps a bake's volume and checks it. `info` is optional. Call file_unmap afterwards, even on failure.
bool volume_map_file(const char *folder, const probe_list *index, file_bytes *file, spc_region_info *info, fault *why);

/// Reads a bake's volume, if it has one and the options want it. Call volume_free afterwards, even on failure.
bool volume_open(const gpu *device, const char *folder, const probe_list *index, const lighting_options *options,
                 scene_volume *made, fault *why);

/// Refuses `--relight` if volume_fill made no volume.
bool volume_check_relight(const scene_volume *volume, const lighting_options *options, fault *why);

void volume_free(scene_volume *volume);

typedef enum volume_role {
  VOLUME_FIXED,
  VOLUME_FOLLOWS,   ///< it keeps up with the storage's proxy and the sky
  VOLUME_RELIGHTS,  ///< and it can relight the probes
} volume_role;

/// Gives the storage a copy, if there is a volume.
bool volume_attach(const scene_volume *volume, volume_role role, render_probes *storage, fault *why);

#endif
