// Copying a glTF scene, with all that it refers to, into one folder.
#ifndef APP_GLTF_COPY_H
#define APP_GLTF_COPY_H

#include "base/fault.h"

#define GLTF_COPY_NAME "scene.gltf"

/// Writes GLTF_COPY_NAME, and a numbered file for each buffer and image, so that no name needs escaping and none lies
/// outside `folder`. An image that cannot be read is left out. The materials of `variant`, unless it is null, become
/// the default ones.
bool gltf_copy(const char *path, const char *variant, const char *folder, fault *why);

#endif
