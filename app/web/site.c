#include "web/site.h"

#include <dirent.h>
#include <jansson.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>
#include <unistd.h>

#include "base/file.h"
#include "gltf/copy.h"
#include "image/image_file.h"

#define SITE_INDEX "site.json"
#define SITE_SKY "sky.exr"

enum { SITE_VERSION = 1 };

// Pixels across the sky's panorama. three.js filters it at a quarter of this, and needs 16 there.
enum { MIN_SKY_WIDTH = 64, MAX_SKY_WIDTH = 1024 };

static int is_visible(const struct dirent *entry) { return entry->d_name[0] != '.'; }

// The names of a folder's files, in order, or null.
static json_t *list_files(const char *folder) {
  struct dirent **entries;
  const int count = scandir(folder, &entries, is_visible, alphasort);
  if (count < 0) return NULL;
  json_t *names = json_array();
  for (int i = 0; i < count; i++) {
    json_array_append_new(names, json_string(entries[i]->d_name));
    free(entries[i]);
  }
  free(entries);
  return names;
}

// The page lies beside a command that was built here, and under share/ for one that was installed.
static bool find_page(char page[PATH_MAX], fault *why) {
  static const char *const PLACES[] = {"web-page", "../share/specula/web-page"};
  char folder[PATH_MAX], html[PATH_MAX];
  if (!realpath("/proc/self/exe", folder)) return fault_set(why, "cannot find the command's own folder");
  *strrchr(folder, '/') = 0;
  for (size_t i = 0; i < sizeof PLACES / sizeof *PLACES; i++) {
    if (!file_join(page, folder, PLACES[i], why) || !file_join(html, page, "index.html", why)) return false;
    if (!access(html, R_OK)) return true;
  }
  return fault_set(why, "the site's page is not built; use './run site', or run web/tools/build before installing");
}

static bool copy_file(const char *from_folder, const char *to_folder, const char *name, fault *why) {
  char from[PATH_MAX], to[PATH_MAX];
  file_bytes file = {0};
  const bool copied = file_join(from, from_folder, name, why) && file_join(to, to_folder, name, why) &&
                      file_map(from, &file, why) && output_write(to, file.data, file.size, why);
  file_unmap(&file);
  return copied;
}

bool site_begin(output_folder *site, const char *folder, fault *why) {
  char page[PATH_MAX];
  if (!find_page(page, why) || !output_begin(site, folder, why)) return false;
  json_t *names = list_files(page);
  bool copied = names || fault_set(why, "%s: cannot list it", page);
  for (size_t i = 0; copied && i < json_array_size(names); i++) {
    copied = copy_file(page, site->staging, json_string_value(json_array_get(names, i)), why);
  }
  json_decref(names);
  return copied;
}

// With no cube, it is the sky's one colour.
static bool write_panorama(const char *path, const float_cube *cube, const float colour[3], fault *why) {
  const uint32_t width = MIN(MAX(4 * cube->size, MIN_SKY_WIDTH), MAX_SKY_WIDTH), height = width / 2;
  float_image panorama = {0};
  float_cube resized = {0};
  bool written =
      float_image_create(width, height, &panorama, why) && (!cube->size || cube_resize(cube, width / 4, &resized, why));
  for (uint32_t i = 0; written && i < width * height; i++) {
    const uint32_t column = i % width, row = i / width;
    const double turn = 2 * M_PI * ((column + 0.5) / width - 0.5), drop = M_PI * (row + 0.5) / height;
    float *pixel = panorama.rgb + (size_t)3 * i;
    memcpy(pixel, colour, sizeof(float[3]));
    if (cube->size) cube_sample(&resized, (double[]){sin(drop) * cos(turn), cos(drop), sin(drop) * sin(turn)}, pixel);
  }
  written = written && image_write_exr(path, &panorama, why);
  float_cube_free(&resized);
  float_image_free(&panorama);
  return written;
}

static bool write_sky(const char *folder, const render_sky *sky, fault *why) {
  if (sky->kind == RENDER_SKY_NONE) return true;
  char path[PATH_MAX];
  float_cube gradient = {0};
  const bool written = file_join(path, folder, SITE_SKY, why) &&
                       (sky->kind != RENDER_SKY_DEFAULT || render_paint_default_sky(&gradient, why)) &&
                       write_panorama(path, gradient.size ? &gradient : &sky->cube, sky->colour, why);
  float_cube_free(&gradient);
  return written;
}

static json_t *describe_camera(const scene_camera *c) {
  return json_pack("{s:[fff], s:[fff], s:[fff], s:f}", "position", c->position[0], c->position[1], c->position[2],
                   "forward", c->forward[0], c->forward[1], c->forward[2], "up", c->up[0], c->up[1], c->up[2], "fov",
                   c->fov * 180 / M_PI);
}

static json_t *describe(const site_desc *desc, const char *folder) {
  const scene *level = desc->level;
  json_t *clips = json_array();
  for (uint32_t i = 0; i < level->clip_count; i++) {
    if (level->clips[i].plays) json_array_append_new(clips, json_integer(i));
  }
  // A file's name need not be UTF-8, and then the page has no title of its own.
  // clang-format off
  return json_pack("{s:i, s:o?, s:o, s:o, s:o?, s:s, s:f, s:f, s:f, s:o}",
                   "version", SITE_VERSION,
                   "title", json_string(basename(desc->scene_path)),
                   "files", list_files(folder),
                   "camera", describe_camera(&desc->camera),
                   "exposure", json_real(desc->exposure),
                   "quality", desc->quality,
                   "scale", desc->scale ? desc->scale : 1.0,
                   "lightScale", level->light_scale ? level->light_scale : 1.0,
                   "time", desc->time,
                   "clips", clips);
  // clang-format on
}

typedef struct site_change {
  json_t *earlier;  ///< the index of the site that is replaced, or null
  json_t *index;
} site_change;

static bool is_earlier(const void *user, const char *name) {
  const json_t *files = json_object_get(((const site_change *)user)->earlier, "files");
  for (size_t i = 0; i < json_array_size(files); i++) {
    const char *listed = json_string_value(json_array_get(files, i));
    if (listed && !strcmp(listed, name)) return true;
  }
  return json_is_array(files) && !strcmp(name, SITE_INDEX);
}

static bool format_index(const void *user, const char *prefix, char **text, size_t *size, fault *why) {
  json_t *index = json_deep_copy(((const site_change *)user)->index), *files = json_object_get(index, "files");
  for (size_t i = 0; i < json_array_size(files); i++) {
    json_array_set_new(files, i, json_sprintf("%s%s", prefix, json_string_value(json_array_get(files, i))));
  }
  *text = json_dumps(index, JSON_INDENT(2));
  json_decref(index);
  if (*text) *size = strlen(*text);
  return *text || fault_set(why, "out of memory");
}

bool site_commit(output_folder *site, const site_desc *desc, fault *why) {
  char index[PATH_MAX], earlier[PATH_MAX];
  if (!gltf_copy(desc->scene_path, desc->variant, site->staging, why) || !write_sky(site->staging, desc->sky, why) ||
      !file_join(index, site->staging, SITE_INDEX, why) || !file_join(earlier, site->path, SITE_INDEX, why)) {
    return false;
  }
  site_change change = {json_load_file(earlier, 0, NULL), describe(desc, site->staging)};
  const folder_contents contents = {SITE_INDEX, is_earlier, format_index, &change};
  char *text = NULL;
  size_t size = 0;
  const bool committed = format_index(&change, "", &text, &size, why) && output_write(index, text, size, why) &&
                         output_commit(site, &contents, why);
  free(text);
  json_decref(change.earlier);
  json_decref(change.index);
  return committed;
}
