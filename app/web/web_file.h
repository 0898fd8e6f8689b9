// A bake as one small file, for the three.js package in web/. docs/web.md describes it.
#ifndef APP_WEB_WEB_FILE_H
#define APP_WEB_WEB_FILE_H

#include "bake/lighting.h"
#include "base/file.h"
#include "image/sun.h"

/// Each probe is a layer of an array texture, and WebGL 2 promises this many.
#define WEB_MAX_PROBES 256

/// Three faces and their borders lie side by side, in the 2,048 texels that WebGL 2 promises.
#define WEB_MAX_FACE_SIZE 512

typedef struct web_bake_desc {
  gpu *device;
  renderer *renderer;
  const probe_list *probes;
  lighting_options capture;
  double scale;  ///< metres in one of the scene's units; 0 is 1
  sky_sun sun;   ///< all zero for none
  bool no_sky;
} web_bake_desc;

/// Captures the probes, and writes the file at `path` whole or not at all. `size` takes its bytes.
bool web_bake(const web_bake_desc *desc, const char *path, size_t *size, fault *why);

typedef struct web_file_info {
  uint32_t version;
  size_t probe_count;
  int face_size, mips, distance_size;
  int proxy_vectors, volume_vectors;  ///< of 16 bytes; the volume has none if there is none
  double scale;                       ///< metres in one of the scene's units
  bool has_sun;
} web_file_info;

/// Unpacks a whole file that web_bake wrote. Refuses any other, and one that is cut short or fails its checksum.
bool web_file_check(file_bytes file, web_file_info *info, fault *why);

/// Copies a file that passes web_file_check.
bool web_file_copy(const char *from, const char *to, fault *why);

#endif
