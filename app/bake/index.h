// A bake's index: a probes file that also names each probe's files.
#ifndef APP_BAKE_INDEX_H
#define APP_BAKE_INDEX_H

#include "scene/probe_list.h"

#define BAKE_INDEX "probes.json"

/// Reads a folder's index, and refuses a probes file that is no bake's. Probes added by hand since
/// the bake are accepted. On failure `index` is empty.
bool bake_read_index(const char *folder, probe_list *index, fault *why);

/// Checks that every probe names its files, and that they are there.
bool bake_check_files(const char *folder, const probe_list *index, fault *why);

#endif
