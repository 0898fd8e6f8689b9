#include "bake/index.h"

#include <errno.h>
#include <limits.h>
#include <string.h>
#include <unistd.h>

#include "base/file.h"

static bool has_cubes(const probe_entry *entry) {
  return entry->files[SPC_PART_RADIANCE].name[0] && entry->files[SPC_PART_IRRADIANCE].name[0];
}

bool bake_read_index(const char *folder, probe_list *index, fault *why) {
  *index = (probe_list){0};
  char path[PATH_MAX];
  if (!file_join(path, folder, BAKE_INDEX, why)) return false;
  if (access(path, F_OK) && errno == ENOENT) return fault_set(why, "%s: is not a bake: it has no " BAKE_INDEX, folder);
  if (!probe_list_read(path, index, why)) return false;
  bool baked = !index->count;
  for (uint32_t i = 0; i < index->count; i++) baked |= has_cubes(&index->entries[i]);
  if (baked) return true;
  probe_list_free(index);
  return fault_set(why, "%s: is not a bake's index: it names no cubes", path);
}

bool bake_check_files(const char *folder, const probe_list *index, fault *why) {
  for (uint32_t i = 0; i < index->count; i++) {
    if (!has_cubes(&index->entries[i])) {
      return fault_set(why, "%s: %s has no cubes; bake again", folder, probe_list_label(index, i).text);
    }
    for (int part = 0; part < SPC_PART_COUNT; part++) {
      char path[PATH_MAX];
      const char *name = index->entries[i].files[part].name;
      if (!*name) continue;
      if (!file_join(path, folder, name, why)) return false;
      if (access(path, R_OK)) return fault_set(why, "%s: %s; bake again", path, strerror(errno));
    }
  }
  return true;
}
