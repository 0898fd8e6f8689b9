#include "web/web_file.h"

#include <jansson.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>
#define ZLIB_CONST
#include <zlib.h>

#include "bake/bake.h"
#include "bake/index.h"
#include "bake/volume.h"
#include "web/arrays.h"
#include "web/coding.h"

#define WEB_FILE_MAGIC "SPECULA"

enum { WEB_FILE_VERSION = 1, MAX_CONTENT_BYTES = 1 << 30 };

// zlib's settings for a gzip stream with the largest window, and for blocks short enough to follow the data's changes.
enum { GZIP_WINDOW_BITS = 16 + 15, GZIP_MEMORY_LEVEL = 7 };

typedef struct web_header {
  char magic[8];
  uint32_t version;
  uint32_t packed_bytes;       ///< of the gzip stream that follows
  uint32_t content_bytes;      ///< what it holds: the coded data, and then their description
  uint32_t description_bytes;  ///< of JSON
} web_header;

// A bake on its way from a folder into one stream.
typedef struct packing {
  const web_bake_desc *desc;
  const char *folder;
  const probe_list *index;
  FILE *out;
  double origin[3];
  spc_baked *probes;  ///< the enabled ones, whose texels are gone once they are written
  uint32_t probe_count;
  json_t *dark_levels;
  uint32_t table_vectors, proxy_vectors, volume_vectors;
} packing;

static bool write_cubes(packing *p, const probe_entry *entry, fault *why) {
  loaded_probe probe;
  const spc_cube *parts = probe.baked.parts;
  float dark = 0;
  const bool written = probe_files_read(p->desc->device, p->folder, entry, &probe, why) &&
                       coding_dark_level(&parts[SPC_PART_RADIANCE], &dark, why) &&
                       coding_write_light(p->out, &parts[SPC_PART_RADIANCE], dark, why) &&
                       coding_write_light(p->out, &parts[SPC_PART_IRRADIANCE], dark, why) &&
                       coding_write_distances(p->out, &parts[SPC_PART_DISTANCE], why) &&
                       coding_write_distances(p->out, &parts[SPC_PART_BOUNDS], why) &&
                       (!json_array_append_new(p->dark_levels, json_real(dark)) || fault_set(why, "out of memory"));
  if (written) p->probes[p->probe_count++] = probe.baked;
  loaded_probe_free(&probe);
  return written;
}

static bool write_arrays(packing *p, fault *why) {
  file_bytes part = {0}, region = {0};
  const bool written =
      arrays_write_table(p->out, p->probes, p->probe_count, p->origin, p->desc->no_sky, &p->table_vectors, why) &&
      bake_map_file(p->folder, p->index, PROXY_FILE, &part, why) &&
      arrays_write_proxy(p->out, part, render_scene(p->desc->renderer), p->origin, &p->proxy_vectors, why) &&
      (!bake_has_file(p->index, VOLUME_FILE) ||
       (bake_map_file(p->folder, p->index, VOLUME_FILE, &region, why) &&
        arrays_write_volume(p->out, region, p->origin, &p->volume_vectors, why)));
  file_unmap(&part);
  file_unmap(&region);
  return written;
}

static json_t *describe_sun(const sky_sun *sun) {
  const double *direction = sun->direction;
  const float *rgb = sun->irradiance;
  if (!(rgb_luminance(rgb) > 0)) return json_null();
  return json_pack("{s:[fff], s:[fff]}", "direction", direction[0], direction[1], direction[2], "irradiance", rgb[0],
                   rgb[1], rgb[2]);
}

static bool write_description(const packing *p, fault *why) {
  const spc_cube *parts = p->probes->parts;
  json_int_t layers = 0;
  for (uint32_t i = 0; i < p->probe_count; i++) layers |= p->probes[i].probe.capture_mask;
  // clang-format off
  json_t *description = json_pack("{s:i, s:i, s:i, s:O, s:i, s:i, s:i, s:I, s:[fff], s:f, s:o}",
                                  "faceSize", parts[SPC_PART_RADIANCE].face_size,
                                  "mips", parts[SPC_PART_RADIANCE].mips,
                                  "distanceSize", parts[SPC_PART_DISTANCE].face_size,
                                  "darkLevels", p->dark_levels,
                                  "tableVectors", p->table_vectors,
                                  "proxyVectors", p->proxy_vectors,
                                  "volumeVectors", p->volume_vectors,
                                  "layers", layers,
                                  "origin", p->origin[0], p->origin[1], p->origin[2],
                                  "metresPerUnit", p->desc->scale ? p->desc->scale : 1.0,
                                  "sun", describe_sun(&p->desc->sun));
  // clang-format on
  const bool written = description && !json_dumpf(description, p->out, JSON_COMPACT);
  json_decref(description);
  return written || fault_set(why, "out of memory");
}

static bool write_content(packing *p, uint32_t *description_bytes, fault *why) {
  bool written = true;
  for (const probe_entry *entry = p->index->entries; written && entry < p->index->entries + p->index->count; entry++) {
    if (entry->desc.enabled) written = write_cubes(p, entry, why);
  }
  if (!written) return false;
  for (uint32_t i = 0; i < p->probe_count; i++) {
    for (int k = 0; k < 3; k++) p->origin[k] += p->probes[i].probe.position[k] / p->probe_count;
  }
  if (!write_arrays(p, why)) return false;
  const long start = ftell(p->out);
  written = write_description(p, why);
  *description_bytes = (uint32_t)(ftell(p->out) - start);
  return written && ((!fflush(p->out) && !ferror(p->out)) || fault_set(why, "out of memory"));
}

static bool write_packed(const char *path, web_header header, const char *content, size_t *size, fault *why) {
  z_stream zip = {.next_in = (const Bytef *)content, .avail_in = header.content_bytes};
  if (deflateInit2(&zip, Z_BEST_COMPRESSION, Z_DEFLATED, GZIP_WINDOW_BITS, GZIP_MEMORY_LEVEL, Z_FILTERED) != Z_OK) {
    return fault_set(why, "out of memory");
  }
  zip.avail_out = (uInt)deflateBound(&zip, header.content_bytes);
  uint8_t *file = malloc(sizeof header + zip.avail_out);
  bool written = file;
  if (written) {
    zip.next_out = file + sizeof header;
    written = deflate(&zip, Z_FINISH) == Z_STREAM_END;
    header.packed_bytes = (uint32_t)zip.total_out;
    memcpy(file, &header, sizeof header);
    *size = sizeof header + header.packed_bytes;
  }
  written = written ? output_write(path, file, *size, why) : fault_set(why, "out of memory");
  deflateEnd(&zip);
  free(file);
  return written;
}

static bool pack(const web_bake_desc *desc, const bake_writer *bake, const char *path, size_t *size, fault *why) {
  char *content = NULL;
  size_t content_bytes = 0;
  packing p = {.desc = desc,
               .folder = bake->output.staging,
               .index = &bake->index,
               .out = open_memstream(&content, &content_bytes),
               .probes = calloc(bake->index.count, sizeof *p.probes),
               .dark_levels = json_array()};
  web_header header = {.magic = WEB_FILE_MAGIC, .version = WEB_FILE_VERSION};
  bool packed = p.out && p.probes ? write_content(&p, &header.description_bytes, why) : fault_set(why, "out of memory");
  if (packed && content_bytes > MAX_CONTENT_BYTES) {
    packed = fault_set(why, "%s: it would unpack to over 1 GiB; lower --face-size or --max-probes", path);
  }
  header.content_bytes = (uint32_t)content_bytes;
  packed = packed && write_packed(path, header, content, size, why);
  if (p.out) fclose(p.out);
  json_decref(p.dark_levels);
  free(p.probes);
  free(content);
  return packed;
}

static bool check_limits(const web_bake_desc *desc, fault *why) {
  if (desc->capture.relight) return fault_set(why, "a bake for the web cannot be relit; leave out --relight");
  uint32_t enabled = 0;
  for (uint32_t i = 0; i < desc->probes->count; i++) enabled += desc->probes->entries[i].desc.enabled;
  if (!enabled) return fault_set(why, "there is no enabled probe to bake");
  if (enabled > WEB_MAX_PROBES) {
    return fault_set(why, "there are %u probes, and a bake for the web holds %d", enabled, WEB_MAX_PROBES);
  }
  return MAX(desc->capture.face_size, desc->capture.distance_size) <= WEB_MAX_FACE_SIZE ||
         fault_set(why, "for the web, --face-size and --distance-size are at most %d", WEB_MAX_FACE_SIZE);
}

bool web_bake(const web_bake_desc *desc, const char *path, size_t *size, fault *why) {
  output_folder scratch = {0};
  bake_writer bake = {0};
  char folder[PATH_MAX];
  const bool baked = check_limits(desc, why) && output_begin_scratch(&scratch, NULL, why) &&
                     file_join(folder, scratch.staging, "bake", why) &&
                     bake_begin(&bake, folder, desc->probes, &(bake_source){0}, why) &&
                     bake_capture(&bake, desc->device, desc->renderer, &desc->capture, &PLAIN_BAKE, why) &&
                     pack(desc, &bake, path, size, why);
  bake_close(&bake);
  output_discard(&scratch);
  return baked;
}

static bool read_header(file_bytes file, web_header *header, fault *why) {
  *header = (web_header){0};
  if (file.size) memcpy(header, file.data, MIN(file.size, sizeof *header));
  if (memcmp(header->magic, WEB_FILE_MAGIC, sizeof header->magic) != 0) {
    return fault_set(why, "it is not a file from 'specula bake --format web'");
  }
  if (header->version > WEB_FILE_VERSION) {
    return fault_set(why, "it has version %u, from a newer Specula", header->version);
  }
  const bool whole = header->version && file.size == sizeof *header + header->packed_bytes && header->content_bytes &&
                     header->content_bytes <= MAX_CONTENT_BYTES && header->description_bytes <= header->content_bytes;
  return whole || fault_set(why, "it is cut short or damaged; bake it again");
}

static bool unpack(file_bytes file, const web_header *header, char *content) {
  z_stream zip = {.next_in = file.data + sizeof *header,
                  .avail_in = header->packed_bytes,
                  .next_out = (Bytef *)content,
                  .avail_out = header->content_bytes};
  const bool unpacked = inflateInit2(&zip, GZIP_WINDOW_BITS) == Z_OK && inflate(&zip, Z_FINISH) == Z_STREAM_END;
  inflateEnd(&zip);
  return unpacked && !zip.avail_in && !zip.avail_out;
}

static bool read_description(const char *text, size_t size, web_file_info *info) {
  json_t *description = json_loadb(text, size, 0, NULL), *dark_levels = NULL, *sun = NULL;
  // clang-format off
  const bool read = !json_unpack(description, "{s:i, s:i, s:i, s:o, s:i, s:i, s:F, s:o}",
                                 "faceSize", &info->face_size,
                                 "mips", &info->mips,
                                 "distanceSize", &info->distance_size,
                                 "darkLevels", &dark_levels,
                                 "proxyVectors", &info->proxy_vectors,
                                 "volumeVectors", &info->volume_vectors,
                                 "metresPerUnit", &info->scale,
                                 "sun", &sun);
  // clang-format on
  info->probe_count = json_array_size(dark_levels);
  info->has_sun = json_is_object(sun);
  json_decref(description);
  return read;
}

bool web_file_check(file_bytes file, web_file_info *info, fault *why) {
  web_header header;
  if (!read_header(file, &header, why)) return false;
  *info = (web_file_info){.version = header.version};
  char *content = malloc(header.content_bytes);
  if (!content) return fault_set(why, "out of memory");
  const char *description = content + header.content_bytes - header.description_bytes;
  const bool sound = unpack(file, &header, content) && read_description(description, header.description_bytes, info);
  free(content);
  return sound || fault_set(why, "it is damaged; bake it again");
}

bool web_file_copy(const char *from, const char *to, fault *why) {
  file_bytes file;
  if (!file_map(from, &file, why)) return false;
  const bool copied = (web_file_check(file, &(web_file_info){0}, why) || fault_within(why, "%s", from)) &&
                      output_write(to, file.data, file.size, why);
  file_unmap(&file);
  return copied;
}
