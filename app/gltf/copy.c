#include "gltf/copy.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/output.h"
#include "gltf/reader.h"

static bool write_within(const char *folder, const char *name, file_bytes bytes, fault *why) {
  char path[PATH_MAX];
  return file_join(path, folder, name, why) && output_write(path, bytes.data, bytes.size, why);
}

// A server names an image's type by its extension.
static const char *image_extension(file_bytes bytes) {
  enum { SIGNATURE_BYTES = 4 };
  static const struct {
    const char *signature, *extension;
  } KINDS[] = {{"\x89PNG", "png"}, {"\xff\xd8\xff", "jpg"}, {"RIFF", "webp"}, {"\xabKTX", "ktx2"}};
  for (size_t i = 0; bytes.size >= SIGNATURE_BYTES && i < sizeof KINDS / sizeof *KINDS; i++) {
    if (!memcmp(bytes.data, KINDS[i].signature, strlen(KINDS[i].signature))) return KINDS[i].extension;
  }
  return "bin";
}

// scene_load has already read all that the scene needs, so what cannot be read here is not used. It gets a name that
// leads nowhere, so that a page never fetches it from another place.
static bool copy_source(gltf *g, bool image, uint32_t index, const char *folder) {
  json_t *item = json_array_get(json_object_get(g->root, image ? "images" : "buffers"), index);
  const char *uri = json_string_value(json_object_get(item, "uri"));
  owned_bytes source = {0};
  if (!uri && (image || index || !g->binary_chunk.data)) return true;
  if (!uri) source.bytes = g->binary_chunk;
  fault unread;
  const bool read = !uri || uri_load(g->path, uri, &source, &unread);
  char name[32];
  snprintf(name, sizeof name, "%s-%u.%s", image ? "image" : "buffer", index,
           image ? image_extension(source.bytes) : "bin");
  const bool copied = (!read || write_within(folder, name, source.bytes, g->f.why)) &&
                      (!json_object_set_new(item, "uri", json_string(name)) || fault_set(g->f.why, "out of memory"));
  owned_bytes_free(&source);
  return copied;
}

static bool take_variant(gltf *g) {
  if (!gltf_read_variants(g)) return false;
  const json_t *meshes = json_object_get(g->root, "meshes");
  for (size_t i = 0; i < json_array_size(meshes); i++) {
    const json_t *primitives = json_object_get(json_array_get(meshes, i), "primitives");
    for (size_t k = 0; k < json_array_size(primitives); k++) {
      json_t *primitive = json_array_get(primitives, k);
      json_t *material = json_object_get(gltf_material_owner(g, primitive), "material");
      if (material && json_object_set(primitive, "material", material)) return fields_fail(&g->f, "out of memory");
    }
  }
  return !g->f.failed;
}

bool gltf_copy(const char *path, const char *variant, const char *folder, fault *why) {
  scene unused = {0};
  gltf g = {.f.why = why, .path = path, .options.variant = variant, .level = &unused};
  bool copied = file_map(path, &g.file, why) && ((gltf_open(&g) && take_variant(&g)) || fault_within(why, "%s", path));
  for (uint32_t i = 0; copied && i < gltf_count(&g, "buffers"); i++) copied = copy_source(&g, false, i, folder);
  for (uint32_t i = 0; copied && i < gltf_count(&g, "images"); i++) copied = copy_source(&g, true, i, folder);
  char *text = copied ? json_dumps(g.root, JSON_COMPACT) : NULL;
  copied = copied && (text ? write_within(folder, GLTF_COPY_NAME, (file_bytes){(uint8_t *)text, strlen(text)}, why)
                           : fault_set(why, "out of memory"));
  free(text);
  gltf_close(&g);
  scene_free(&unused);
  file_unmap(&g.file);
  return copied;
}
