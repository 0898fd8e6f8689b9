// A folder that a static server can host: a scene, its bake, its sky, and the page that web/page builds.
#ifndef APP_WEB_SITE_H
#define APP_WEB_SITE_H

#include "base/output.h"
#include "render/render.h"

/// Where in a site's staging folder the caller puts the bake.
#define SITE_BAKE "lighting.specula"

typedef struct site_desc {
  const char *scene_path;
  const char *variant;  ///< whose materials the page shows; null keeps the default ones
  const scene *level;
  double scale;  ///< metres in one of the scene's units; 0 is 1
  double time;   ///< seconds into its animations
  const render_sky *sky;
  scene_camera camera;
  double exposure;      ///< in stops; NaN leaves it to the page
  const char *quality;  ///< that the page starts with; "auto" goes by the device
} site_desc;

/// Starts a site, with the page's files in it. Call output_discard afterwards, even on failure.
bool site_begin(output_folder *site, const char *folder, fault *why);

/// Adds the scene, the sky and the index, and puts the site in place. An earlier site's files go, and any others stay.
bool site_commit(output_folder *site, const site_desc *desc, fault *why);

#endif
