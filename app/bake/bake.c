#include "bake/bake.h"

#include <dirent.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "bake/capture.h"
#include "bake/index.h"
#include "bake/proxy_file.h"
#include "base/file.h"

// The files of the bake that is to be replaced.
typedef struct earlier_bake {
  probe_list index;
  const char **names;  ///< sorted; they point into the index
  size_t count;
} earlier_bake;

static int compare_names(const void *left, const void *right) {
  return strcmp(*(const char *const *)left, *(const char *const *)right);
}

// Hidden files, such as .gitkeep, do not make a folder someone else's.
static bool holds_files(const char *folder) {
  DIR *listing = opendir(folder);
  if (!listing) return false;
  const struct dirent *entry;
  do entry = readdir(listing);
  while (entry && entry->d_name[0] == '.');
  const bool found = entry;
  closedir(listing);
  return found;
}

// A first bake that was killed while it moved its files in has a journal, and no index yet.
static bool is_unfinished(const char *folder) {
  char journal[PATH_MAX], index[PATH_MAX];
  fault too_long;
  return file_join(journal, folder, REPLACEMENT_JOURNAL, &too_long) && !access(journal, F_OK) &&
         file_join(index, folder, BAKE_INDEX, &too_long) && access(index, F_OK);
}

static bool read_earlier(const char *folder, earlier_bake *earlier, fault *why) {
  if (!holds_files(folder) || is_unfinished(folder)) return true;
  const probe_list *index = &earlier->index;
  if (!bake_read_index(folder, &earlier->index, why)) {
    return fault_set(why, "%s; a bake replaces only an earlier bake or an empty folder", why->text);
  }
  earlier->names = calloc(bake_file_count(index) + 1, sizeof *earlier->names);
  if (!earlier->names) return fault_set(why, "out of memory");
  earlier->names[earlier->count++] = BAKE_INDEX;
  for (size_t i = 0; i < bake_file_count(index); i++) {
    const char *name = bake_file_name(index, i);
    const bool extra = i >= (size_t)index->count * SPC_PART_COUNT;
    cube_container container;
    if (extra || cube_container_of(name, &container)) earlier->names[earlier->count++] = name;
  }
  qsort(earlier->names, earlier->count, sizeof *earlier->names, compare_names);
  return true;
}

static void free_earlier(earlier_bake *earlier) {
  probe_list_free(&earlier->index);
  free(earlier->names);
}

static bool spares(const char *folder, const earlier_bake *earlier, const char *input, fault *why) {
  for (size_t i = 0; i < earlier->count; i++) {
    char path[PATH_MAX];
    if (!file_join(path, folder, earlier->names[i], why) || !output_check_not_input(path, input, why)) return false;
  }
  return true;
}

bool bake_check_destination(const char *folder, const char *input, fault *why) {
  earlier_bake earlier = {0};
  output_folder output = {0};
  const bool usable =
      read_earlier(folder, &earlier, why) && spares(folder, &earlier, input, why) && output_begin(&output, folder, why);
  output_discard(&output);
  free_earlier(&earlier);
  return usable;
}

bool bake_begin(bake_writer *bake, const char *folder, const probe_list *probes, const bake_source *source,
                fault *why) {
  *bake = (bake_writer){0};
  if (!output_begin(&bake->output, folder, why) || !probe_list_copy(probes, &bake->index, why)) return false;
  probe_list_forget_bake(&bake->index);
  bake->index.bake = (bake_record){.present = true, .source = *source};
  return true;
}

bool bake_capture(bake_writer *bake, gpu *device, renderer *r, const lighting_options *options,
                  const bake_format *format, fault *why) {
  scene_proxy *proxy = NULL;
  scene_volume volume = {0};
  const bool captured = proxy_file_build(device, render_scene(r), &options->proxy, bake, &proxy, why) &&
                        volume_fill(device, r, proxy, &bake->index, options, &volume, why) &&
                        volume_check_relight(&volume, options, why) &&
                        (!volume.region || bake_add_file(bake, VOLUME_FILE, volume.region, volume.size, why)) &&
                        capture_to_folder(device, r, &bake->index, options, &volume, format, bake->output.staging, why);
  volume_free(&volume);
  scene_proxy_destroy(proxy);
  return captured;
}

bool bake_add_file(bake_writer *bake, const char *name, const void *data, size_t size, fault *why) {
  char path[PATH_MAX];
  if (!file_join(path, bake->output.staging, name, why)) return false;
  if (*name == '.' || strpbrk(name, "/\\") || strlen(name) > BAKE_MAX_NAME || !strcmp(name, BAKE_INDEX) ||
      !access(path, F_OK)) {
    return fault_set(why, "%s: \"%s\" cannot name a new file in a bake", bake->output.path, name);
  }
  bake_extra_file file = {.sha256 = checksum_of(data, size)};
  snprintf(file.key, sizeof file.key, "%s", name);
  snprintf(file.name, sizeof file.name, "%s", name);
  return output_write(path, data, size, why) && bake_record_add_file(&bake->index.bake, &file, why);
}

typedef struct bake_change {
  earlier_bake earlier;
  const probe_list *index;  ///< the new one
} bake_change;

static bool is_earlier(const void *user, const char *name) {
  const earlier_bake *earlier = &((const bake_change *)user)->earlier;
  return earlier->count && bsearch(&name, earlier->names, earlier->count, sizeof *earlier->names, compare_names);
}

// Names are short enough for any prefix that replace_folder uses.
static bool format_index(const void *user, const char *prefix, char **text, size_t *size, fault *why) {
  probe_list index;
  if (!probe_list_copy(((const bake_change *)user)->index, &index, why)) return false;
  for (size_t i = 0; i < bake_file_count(&index); i++) {
    char *name = bake_file_name(&index, i);
    if (!*name) continue;
    memmove(name + strlen(prefix), name, strlen(name) + 1);
    for (size_t k = 0; prefix[k]; k++) name[k] = prefix[k];
  }
  const bool formatted = probe_list_format(&index, text, size, why);
  probe_list_free(&index);
  return formatted;
}

bool bake_commit(bake_writer *bake, fault *why) {
  bake_change change = {.index = &bake->index};
  const folder_contents contents = {BAKE_INDEX, is_earlier, format_index, &change};
  char path[PATH_MAX];
  const bool committed =
      file_join(path, bake->output.staging, BAKE_INDEX, why) && probe_list_write(path, &bake->index, why) &&
      read_earlier(bake->output.path, &change.earlier, why) && output_commit(&bake->output, &contents, why);
  free_earlier(&change.earlier);
  return committed;
}

void bake_close(bake_writer *bake) {
  output_discard(&bake->output);
  probe_list_free(&bake->index);
}
