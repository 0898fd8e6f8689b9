// A cube kept as six image files, named for their faces.
#ifndef APP_IMAGE_FACE_FILES_H
#define APP_IMAGE_FACE_FILES_H

#include "image/cube.h"

/// True for a folder, and for a path with %s in it that is not itself a file.
bool face_files_match(const char *path);

/// True if `path` names six files, and `file` is one of them.
bool face_files_include(const char *path, const char *file);

/// Faults name the file.
bool face_files_read(const char *path, float_cube *cube, fault *why);

#endif
