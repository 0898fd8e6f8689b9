#include "sample.h"

#include <ftw.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static char scratch[] = "/tmp/specula-scene-XXXXXX";
static char warnings[2048];

int enter_scratch(void **state) {
  (void)state;
  return mkdtemp(scratch) ? chdir(scratch) : -1;
}

static int remove_entry(const char *path, const struct stat *status, int type, struct FTW *walk) {
  (void)status, (void)type, (void)walk;
  return remove(path);
}

int leave_scratch(void **state) {
  (void)state;
  return nftw(scratch, remove_entry, 8, FTW_DEPTH | FTW_PHYS);
}

void write_file(const char *path, const void *data, size_t size) {
  FILE *file = fopen(path, "wb");
  assert_non_null(file);
  assert_int_equal(fwrite(data, 1, size, file), size);
  assert_int_equal(fclose(file), 0);
}

const char *requote(const char *text) {
  static char quoted[4096];
  assert_true(strlen(text) < sizeof quoted);
  for (size_t i = 0; i <= strlen(text); i++) quoted[i] = text[i] == '\'' ? '"' : text[i];
  return quoted;
}

void sample_patch(sample *s, const char *json) {
  json_error_t error;
  json_t *patch = json_loads(requote(json), 0, &error);
  if (!patch) fail_msg("%s: %s", json, error.text);
  json_object_update_recursive(s->root, patch);
  json_decref(patch);
}

sample sample_triangle(void) {
  sample s = {.root = json_object()};
  sample_patch(&s,
               "{'asset': {'version': '2.0'}, 'nodes': [{'mesh': 0}], 'accessors': [], 'bufferViews': [],"
               " 'meshes': [{'primitives': [{'attributes': {'POSITION': 0}}]}]}");
  sample_floats(&s, "VEC3", 3, (float[]){0, 0, 0, 1, 0, 0, 0, 1, 0});
  return s;
}

static int append(sample *s, const char *key, json_t *item) {
  json_t *array = json_object_get(s->root, key);
  json_array_append_new(array, item);
  return (int)json_array_size(array) - 1;
}

int sample_view(sample *s, const void *data, size_t size) {
  assert_true(s->size + size <= sizeof s->binary);
  json_t *view = json_pack("{sisisi}", "buffer", 0, "byteOffset", (int)s->size, "byteLength", (int)size);
  memcpy(s->binary + s->size, data, size);
  s->size += (size + 3) / 4 * 4;
  return append(s, "bufferViews", view);
}

int sample_accessor(sample *s, const char *type, int component_type, int count, const void *data, size_t size) {
  int view = sample_view(s, data, size);
  return append(
      s, "accessors",
      json_pack("{sisssisi}", "bufferView", view, "type", type, "componentType", component_type, "count", count));
}

int sample_floats(sample *s, const char *type, int count, const float *values) {
  int components = *type == 'S' ? 1 : *type == 'M' ? 16 : type[3] - '0';
  return sample_accessor(s, type, COMPONENT_FLOAT, count, values, sizeof(float) * components * count);
}

static char *finish(sample *s) {
  if (!json_object_get(s->root, "buffers"))
    json_object_set_new(s->root, "buffers", json_pack("[{si}]", "byteLength", (int)s->size));
  char *text = json_dumps(s->root, 0);
  json_decref(s->root);
  return text;
}

size_t sample_write_glb(sample *s, const char *path) {
  char *text = finish(s);
  uint32_t padded = (uint32_t)(strlen(text) + 3) / 4 * 4, size = (uint32_t)s->size;
  FILE *file = fopen(path, "wb");
  assert_non_null(file);
  fwrite((uint32_t[]){0x46546C67, 2, 28 + padded + size, padded, 0x4E4F534A}, 4, 5, file);
  fprintf(file, "%-*s", (int)padded, text);
  fwrite((uint32_t[]){size, 0x004E4942}, 4, 2, file);
  fwrite(s->binary, 1, size, file);
  assert_int_equal(fclose(file), 0);
  free(text);
  return 28 + padded + size;
}

void sample_write_gltf(sample *s, const char *path, const char *prefix) {
  char *text = finish(s);
  FILE *file = fopen(path, "wb");
  assert_non_null(file);
  fprintf(file, "%s%s\r\n", prefix, text);
  assert_int_equal(fclose(file), 0);
  free(text);
}

static bool load_quietly(const char *path, const scene_options *options, scene *level, fault *why) {
  FILE *log = tmpfile();
  assert_non_null(log);
  int saved = dup(STDERR_FILENO);
  dup2(fileno(log), STDERR_FILENO);
  bool loaded = scene_load(path, options, level, why);
  dup2(saved, STDERR_FILENO);
  close(saved);
  rewind(log);
  warnings[fread(warnings, 1, sizeof warnings - 1, log)] = '\0';
  fclose(log);
  return loaded;
}

const char *last_warnings(void) { return warnings; }

scene load_file(const char *path, const scene_options *options) {
  scene level;
  fault why;
  if (!load_quietly(path, options, &level, &why)) fail_msg("%s", why.text);
  return level;
}

scene sample_load(sample *s, const scene_options *options) {
  sample_write_glb(s, "sample.glb");
  return load_file("sample.glb", options);
}

void assert_refused(const char *path, const char *words) {
  scene level;
  fault why;
  if (load_quietly(path, NULL, &level, &why)) fail_msg("it loaded, instead of saying \"%s\"", words);
  assert_memory_equal(why.text, path, strlen(path));
  assert_says(why.text, words);
  assert_string_equal(warnings, "");
  assert_null(level.meshes);
}

void assert_near(double value, double expected, double tolerance) {
  if (!(fabs(value - expected) <= tolerance)) fail_msg("%.12g is not within %g of %.12g", value, tolerance, expected);
}

void assert_floats(const float *values, const double *expected, int count) {
  for (int i = 0; i < count; i++) assert_near(values[i], expected[i], 1e-5);
}

void assert_doubles(const double *values, const double *expected, int count) {
  for (int i = 0; i < count; i++) assert_near(values[i], expected[i], 1e-5);
}

void assert_corner(const scene *level, uint32_t instance, uint32_t corner, double x, double y, double z) {
  assert_true(instance < level->instance_count);
  const scene_mesh *mesh = &level->meshes[level->instances[instance].mesh];
  assert_true(corner < mesh->index_count);
  const float *local = mesh->vertices[mesh->indices[corner]].position;
  double world[3] = {local[0], local[1], local[2]};
  affine_point(&level->instances[instance].transform, world, world);
  assert_doubles(world, (double[]){x, y, z}, 3);
}

void assert_says(const char *text, const char *words) {
  if (!strstr(text, words)) fail_msg("\"%s\" does not say \"%s\"", text, words);
}
