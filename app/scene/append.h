// Filling a scene's arrays and names, for the loader and the builder.
#ifndef APP_SCENE_APPEND_H
#define APP_SCENE_APPEND_H

#include <stddef.h>

#include "scene/scene.h"

/// Adds a copy of `item` to an array that has only ever grown in this way. False if memory ran out.
#define APPEND(array, count, item) append_item(&(array), &(count), (1 ? (item) : (array)), sizeof *(array))
bool append_item(void *array_address, uint32_t *count, const void *item, size_t size);

/// Copies UTF-8 text, which may be null, cutting it short between characters.
void copy_name(char *name, size_t capacity, const char *text);

/// Takes the mesh's arrays, even on failure, and finds its bounds.
bool append_mesh(scene *level, scene_mesh mesh);

bool append_instance(scene *level, uint32_t mesh, uint32_t material, uint32_t layers, const affine *transform);

#endif
