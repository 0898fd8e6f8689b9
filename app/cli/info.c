// specula info: what a file or folder holds, a fact a line.
#include <inttypes.h>
#include <limits.h>
#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "bake/index.h"
#include "bake/probe_files.h"
#include "bake/volume.h"
#include "base/file.h"
#include "cli/verbs.h"
#include "gltf/load.h"
#include "image/cube_file.h"
#include "image/exr.h"
#include "image/face_files.h"
#include "image/image_file.h"
#include "image/layouts.h"
#include "proxy/scene_proxy.h"
#include "scene/probe_keys.h"
#include "scene/scene.h"
#include "web/web_file.h"

typedef struct info_options {
  const char *device;  // every verb takes it; this one needs none
  scene_options scene;
  image_layout layout;
} info_options;

static const option_spec OPTIONS[] = {
    OPTIONS_OF_SCENE(offsetof(info_options, scene)),
    {"layout", LAYOUT_NAMES, OPTION_CHOICE, offsetof(info_options, layout), 0, 0, "what an image is [auto]"},
    OPTION_DEVICE(offsetof(info_options, device)),
    {0},
};

static const char *const CONTAINER_NAMES[] = {[CUBE_KTX2] = "KTX2", [CUBE_DDS] = "DDS", [CUBE_EXR] = "EXR"};

// Names come from users' files, so control characters are not printed.
__attribute__((format(printf, 2, 3))) static void fact(const char *label, const char *format, ...) {
  char text[1024];
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(text, sizeof text, format, arguments);
  va_end(arguments);
  fault line;
  fault_set(&line, "%-12s %s", label, text);
  puts(line.text);
}

// Images and cubes

static void print_light(const float *rgb, size_t pixels) {
  float peak = 0;
  size_t bad = 0;
  for (const float *pixel = rgb; pixel < rgb + 3 * pixels; pixel += 3) {
    bool sound = true;
    for (int c = 0; c < 3; c++) {
      sound = sound && isfinite(pixel[c]) && pixel[c] >= 0;
      if (isfinite(pixel[c]) && pixel[c] > peak) peak = pixel[c];
    }
    bad += !sound;
  }
  fact("brightest", "%g", peak);
  if (bad) fact("bad pixels", "%zu negative, NaN or infinite", bad);
}

static bool describe_image(const char *path, file_bytes bytes, image_layout layout, fault *why) {
  float_image image;
  if (!image_decode(bytes.data, bytes.size, &image, why)) return false;
  fact("kind", "%s image", image_kind(bytes.data, bytes.size));
  fact("size", "%ux%u", image.width, image.height);
  image_warn_of_gain_map(path, bytes.data, bytes.size);
  fault none;
  bool known = layout_settle(&image, exr_is_cube_map(bytes.data, bytes.size), &layout, &none);
  fact("layout", "%s", known ? layout_name(layout) : none.text);
  float_cube faces;
  if (known && layout != LAYOUT_PANORAMA && layout_unfold(&image, layout, &faces, &none)) {
    layout_warn_of_seams(path, layout, &faces);
    float_cube_free(&faces);
  }
  print_light(image.rgb, (size_t)image.width * image.height);
  float_image_free(&image);
  return true;
}

static bool describe_faces(const char *path, image_layout layout, fault *why) {
  float_cube cube;
  cube_mirror mirror;
  if (!face_files_read(path, layout, &cube, &mirror, why)) return false;
  fact("kind", "a cube in six files");
  fact("faces", "%ux%u", cube.size, cube.size);
  print_light(cube.rgb, cube_texel_count(cube.size));
  float_cube_free(&cube);
  return true;
}

static void print_key(const cube_key *key) {
  const char *label = key->name + strlen(CUBE_KEY_PREFIX);
  for (const char *line = key->value; *line; label = "") {
    size_t length = strcspn(line, "\n");
    fact(label, "%.*s", (int)length, line);
    line += length + (line[length] != 0);
  }
}

static void print_cube(const cube_file *file) {
  const spc_cube *cube = &file->texels.cube;
  fact("kind", "%s cube%s", CONTAINER_NAMES[file->container], file->zstd ? ", with zstd" : "");
  if (file->cubes > 1) fact("cubes", "%u", file->cubes);
  fact("faces", "%ux%u", cube->face_size, cube->face_size);
  fact("mips", "%u", cube->mips);
  fact("format", "%s", encoding_name(cube->format));
  fact("GPU memory", "%zu bytes", file->texels.bytes * file->cubes);
  fact("scale", "%.9g", file->texels.scale);
  for (uint32_t i = 0; i < file->key_count; i++) print_key(&file->keys[i]);
}

static bool describe_cube(file_bytes bytes, fault *why) {
  spc_ktx2 flat = spc_default_ktx2();
  if (spc_read_ktx2((spc_bytes){bytes.data, bytes.size}, &flat, NULL) == SPC_OK && flat.faces == 1) {
    fact("kind", "KTX2 image");
    fact("size", "%ux%u", flat.width, flat.height);
    fact("mips", "%u", flat.mips);
    fact("format", "Vulkan format %d", flat.format);
    return true;
  }
  cube_file file;
  if (!cube_file_parse(bytes.data, bytes.size, &file, why)) return false;
  print_cube(&file);
  cube_file_free(&file);
  return true;
}

// Probes, bakes and scenes

static void print_probe(const probe_list *list, uint32_t index) {
  const spc_probe_desc *desc = &list->entries[index].desc;
  const float *size = desc->box_size;
  char shape[96];
  snprintf(shape, sizeof shape, "box of %g x %g x %g m", size[0], size[1], size[2]);
  if (desc->shape == SPC_SHAPE_SPHERE) snprintf(shape, sizeof shape, "sphere of radius %g m", desc->radius);
  probe_label label = probe_list_label(list, index);
  fact("", "%s: %s at %.12g, %.12g, %.12g, priority %d%s%s", label.text, shape, desc->position[0], desc->position[1],
       desc->position[2], desc->priority, desc->fallback ? ", fallback" : "", desc->enabled ? "" : ", disabled");
}

static void print_probes(const probe_list *list) {
  fact("probes", "%u", list->count);
  for (uint32_t i = 0; i < list->count; i++) print_probe(list, i);
}

static bool describe_probes(const char *path, fault *why) {
  probe_list list;
  if (!probe_list_read(path, &list, why)) return false;
  fact("kind", "probes file");
  print_probes(&list);
  probe_list_free(&list);
  return true;
}

// A part as the first probe that has it stores it.
typedef struct part_summary {
  spc_cube shape;  // with no texels
  char text[96];
} part_summary;

typedef struct bake_summary {
  uint64_t gpu_bytes;
  part_summary parts[SPC_PART_COUNT];
  spc_region_info volume;
  size_t volume_bytes;  ///< 0 if it has none
  spc_part_info proxy;  ///< all zero if it has none
} bake_summary;

// A bake's probes share one pool, so their cubes must be alike.
static bool add_cube(const cube_file *file, part_summary *first, fault *why) {
  const spc_cube *cube = &file->texels.cube;
  part_summary own = {.shape = {.format = cube->format, .face_size = cube->face_size, .mips = cube->mips}};
  snprintf(own.text, sizeof own.text, "%s%s, %s, %ux%u, %u mip%s", CONTAINER_NAMES[file->container],
           file->zstd ? " with zstd" : "", encoding_name(cube->format), cube->face_size, cube->face_size, cube->mips,
           cube->mips == 1 ? "" : "s");
  if (!first->shape.mips) *first = own;
  const spc_cube *shape = &first->shape;
  return (shape->format == cube->format && shape->face_size == cube->face_size && shape->mips == cube->mips) ||
         fault_set(why, "is %s, where an earlier probe has %s; bake again", own.text, first->text);
}

static bool add_probe(const char *folder, const probe_entry *entry, bake_summary *summary, fault *why) {
  cube_file files[SPC_PART_COUNT] = {0};
  bool added = true;
  for (spc_part part = 0; added && part < SPC_PART_COUNT; part++) {
    if (!entry->files[part].name[0]) continue;
    char path[PATH_MAX];
    added = probe_files_read_part(folder, entry, part, path, &files[part], why) &&
            ((add_cube(&files[part], &summary->parts[part], why) &&
              probe_files_check_same_probe(&files[SPC_PART_RADIANCE], &files[part], why)) ||
             fault_within(why, "%s", path));
    summary->gpu_bytes += files[part].texels.bytes;
  }
  for (int part = 0; part < SPC_PART_COUNT; part++) cube_file_free(&files[part]);
  return added;
}

static bool check_proxy(file_bytes file, spc_part_info *proxy, fault *why) {
  spc_error error;
  proxy->size = sizeof *proxy;
  return library_ok(spc_check_part(file.data, file.size, proxy, &error), &error, why);
}

static void print_proxy(const spc_part_info *proxy) {
  fact("proxy", "%" PRIu64 " triangles in %u mesh%s, %u instance%s, %.2f MiB", proxy->triangle_count, proxy->mesh_count,
       proxy->mesh_count == 1 ? "" : "es", proxy->instance_count, proxy->instance_count == 1 ? "" : "s",
       (double)proxy->mesh_bytes / (1 << 20));
  fact("proxy error", "%.3g", proxy->error);
}

static bool describe_proxy(file_bytes file, fault *why) {
  spc_part_info proxy;
  if (!check_proxy(file, &proxy, why)) return false;
  fact("kind", "proxy part, version %u", proxy.version);
  print_proxy(&proxy);
  fact("bounds", "%g %g %g to %g %g %g", proxy.low[0], proxy.low[1], proxy.low[2], proxy.high[0], proxy.high[1],
       proxy.high[2]);
  return true;
}

static void print_volume(const spc_region_info *volume, size_t bytes) {
  fact("volume", "%u samples, %.3g m apart at the closest, in %u levels; %zu bytes", volume->sample_count,
       volume->spacing, volume->level_count, bytes);
}

static bool describe_region(file_bytes file, fault *why) {
  spc_region_info region = {.size = sizeof region};
  spc_error error;
  if (spc_check_region(file.data, file.size, &region, &error) != SPC_OK) return fault_set(why, "%s", error.text);
  fact("kind", "region of an irradiance volume, %s", region.filled ? "filled" : "not filled");
  print_volume(&region, file.size);
  fact("bounds", "%g %g %g to %g %g %g", region.low[0], region.low[1], region.low[2], region.high[0], region.high[1],
       region.high[2]);
  return true;
}

static bool check_extra_file(const char *folder, const probe_list *index, uint32_t extra, bake_summary *summary,
                             fault *why) {
  const bake_extra_file *entry = &index->bake.extra_files[extra];
  file_bytes file;
  const bool sound = bake_map_file(folder, index, entry->key, &file, why) &&
                     (strcmp(entry->key, PROXY_FILE) != 0 || check_proxy(file, &summary->proxy, why) ||
                      fault_within(why, "%s/%s", folder, entry->name));
  file_unmap(&file);
  return sound;
}

static bool add_volume(const char *folder, const probe_list *index, bake_summary *summary, fault *why) {
  summary->volume.size = sizeof summary->volume;
  file_bytes file = {0};
  const bool read = !bake_has_file(index, VOLUME_FILE) || volume_map_file(folder, index, &file, &summary->volume, why);
  summary->volume_bytes = file.size;
  file_unmap(&file);
  return read;
}

static void print_bake(const probe_list *index, const bake_summary *summary) {
  fact("kind", "bake");
  for (spc_part part = 0; part < SPC_PART_COUNT; part++) {
    if (summary->parts[part].shape.mips) fact(PROBE_PART_NAMES[part], "%s", summary->parts[part].text);
  }
  fact("GPU memory", "%" PRIu64 " bytes", summary->gpu_bytes);
  if (summary->volume_bytes) print_volume(&summary->volume, summary->volume_bytes);
  if (summary->proxy.size) print_proxy(&summary->proxy);
  fact("checksums", "%s", index->bake.present ? "all match" : "none, as its index is of version 1");
  for (uint32_t i = 0; i < index->bake.extra_count; i++)
    fact(i ? "" : "other files", "%s", index->bake.extra_files[i].name);
  print_probes(index);
}

// Reads every file, so that a damaged one is reported.
static bool describe_bake(const char *folder, fault *why) {
  probe_list index;
  if (!bake_read_index(folder, &index, why)) return false;
  bake_summary summary = {0};
  bool ok = bake_check_files(folder, &index, why);
  for (uint32_t i = 0; ok && i < index.count; i++) ok = add_probe(folder, &index.entries[i], &summary, why);
  for (uint32_t i = 0; ok && i < index.bake.extra_count; i++) ok = check_extra_file(folder, &index, i, &summary, why);
  ok = ok && add_volume(folder, &index, &summary, why);
  if (ok) print_bake(&index, &summary);
  probe_list_free(&index);
  return ok;
}

static bool describe_web_file(file_bytes file, fault *why) {
  const double mib_per_vector = 16.0 / (1 << 20);
  web_file_info bake;
  if (!web_file_check(file, &bake, why)) return false;
  fact("kind", "bake for the web, version %u", bake.version);
  fact("size", "%.2f MiB", (double)file.size / (1 << 20));
  fact("probes", "%zu", bake.probe_count);
  fact("radiance", "%dx%d, %d mips", bake.face_size, bake.face_size, bake.mips);
  fact("distance", "%dx%d", bake.distance_size, bake.distance_size);
  fact("proxy", "%.2f MiB unpacked", bake.proxy_vectors * mib_per_vector);
  if (bake.volume_vectors) fact("volume", "%.2f MiB unpacked", bake.volume_vectors * mib_per_vector);
  fact("scale", "%.9g", bake.scale);
  if (bake.has_sun) fact("sun", "taken out of the sky; createSun() gives its light");
  fact("checksum", "matches");
  return true;
}

static void print_choices(const scene *level) {
  if (level->variant_count) fact("variants", "%u", level->variant_count);
  for (uint32_t i = 0; i < level->variant_count; i++) fact("", "%u: \"%s\"", i, level->variants[i].name);
  if (level->clip_count) fact("animations", "%u", level->clip_count);
  for (uint32_t i = 0; i < level->clip_count; i++) {
    const scene_clip *clip = &level->clips[i];
    fact("", "%u: \"%s\", %g s%s", i, clip->name, clip->duration, clip->plays ? "" : ", played only by --animation");
  }
  uint32_t dynamic = 0;
  for (uint32_t i = 0; i < level->instance_count; i++) dynamic += level->instances[i].dynamic;
  if (dynamic) fact("dynamic", "%u of the instances", dynamic);
}

static bool describe_scene(const char *path, const scene_options *options, fault *why) {
  scene level;
  if (!scene_load(path, options, &level, why)) return false;
  fact("kind", "glTF scene");
  fact("triangles", "%" PRIu64, scene_triangle_count(&level));
  fact("meshes", "%u, in %u instances", level.mesh_count, level.instance_count);
  fact("materials", "%u", level.material_count);
  fact("images", "%u", level.image_count);
  const double *low = level.bounds.low, *high = level.bounds.high;
  if (level.instance_count) {
    fact("size", "%g x %g x %g m", high[0] - low[0], high[1] - low[1], high[2] - low[2]);
    fact("bounds", "%.10g, %.10g, %.10g to %.10g, %.10g, %.10g", low[0], low[1], low[2], high[0], high[1], high[2]);
  }
  fact("lights", "%u", level.light_count);
  fact("cameras", "%u", level.camera_count);
  for (uint32_t i = 0; i < level.camera_count; i++) fact("", "%u: \"%s\"", i, level.cameras[i].name);
  print_choices(&level);
  print_probes(&level.probes);
  scene_free(&level);
  return true;
}

// A folder with no index is a bake that has lost it, unless it holds a cube's faces.
static bool describe_folder(const char *folder, image_layout layout, fault *why) {
  char index[PATH_MAX];
  if (!file_join(index, folder, BAKE_INDEX, why)) return false;
  if (access(index, F_OK) == 0) return describe_bake(folder, why);
  return describe_faces(folder, layout, why) ||
         fault_set(why, "%s; nor is it a bake, which has a %s", why->text, BAKE_INDEX);
}

bool verb_info(cli_call *call, fault *why) {
  info_options options = {.scene.for_rays = true};
  if (!options_parse(call, (option_group[]){{OPTIONS, &options}, {0}}, why)) return false;
  const char *path = call->operands[0];
  if (file_is_folder(path)) return describe_folder(path, options.layout, why);
  if (face_files_match(path)) return describe_faces(path, options.layout, why);
  if (file_has_extension(path, ".json")) return describe_probes(path, why);
  if (file_has_extension(path, ".gltf") || file_has_extension(path, ".glb")) {
    return describe_scene(path, &options.scene, why);
  }
  file_bytes bytes;
  if (!file_map(path, &bytes, why)) return false;
  bool ok = file_has_extension(path, ".spcp")           ? describe_proxy(bytes, why)
            : file_has_extension(path, ".spci")         ? describe_region(bytes, why)
            : file_has_extension(path, ".specula")      ? describe_web_file(bytes, why)
            : cube_file_matches(bytes.data, bytes.size) ? describe_cube(bytes, why)
                                                        : describe_image(path, bytes, options.layout, why);
  file_unmap(&bytes);
  return ok || fault_within(why, "%s", path);
}
