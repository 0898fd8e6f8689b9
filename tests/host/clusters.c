#include "host/clusters.h"

#include <math.h>

#include "host/random.h"

bool host_scatter_probes(spc_set *set, uint32_t pool, uint32_t count, const double centre[3], double spread,
                         double unit, fault *why) {
  uint64_t seed = count + pool;
  for (uint32_t n = 0; n < count; n++) {
    spc_probe_desc desc = spc_default_probe_desc();
    desc.pool = pool;
    desc.shape = n % 3 ? SPC_SHAPE_BOX : SPC_SHAPE_SPHERE;
    desc.radius = (float)(unit * host_random(&seed, 0, 4));
    desc.blend_distance = (float)(unit * fmax(host_random(&seed, -0.5, 2), 0));
    double length = desc.rotation[3] * desc.rotation[3];
    for (int i = 0; i < 3; i++) {
      desc.position[i] = centre[i] + unit * host_random(&seed, -spread, spread);
      desc.box_size[i] = (float)(unit * host_random(&seed, 0.2, 10));
      desc.rotation[i] = host_random(&seed, -2, 2);
      length += desc.rotation[i] * desc.rotation[i];
    }
    for (int i = 0; i < 4; i++) desc.rotation[i] /= sqrt(length);
    spc_error error;
    if (!host_ok(spc_add_probe(set, &desc, NULL, &error), &error, why)) return false;
  }
  return true;
}

const spc_baked *host_fetch_black(const host *h, const spc_load *load) {
  (void)h, (void)load;
  static const uint32_t zeros[6 * 32 * 32];
  static spc_baked black;
  black = spc_default_baked();
  black.parts[SPC_PART_RADIANCE] = (spc_cube){SPC_FORMAT_RGB9E5, 32, 2, {zeros, zeros}};
  black.parts[SPC_PART_IRRADIANCE] = (spc_cube){SPC_FORMAT_RGBA16F, SPC_IRRADIANCE_SIZE, 1, {zeros}};
  black.probe.range = 1;
  return &black;
}

bool host_add_black_pool(spc_set *set, uint32_t max_resident, fault *why) {
  spc_pool_desc desc = spc_baked_pool_desc(host_fetch_black(NULL, NULL));
  desc.max_resident = max_resident;
  spc_error error;
  return host_ok(spc_add_pool(set, &desc, NULL, &error), &error, why);
}

static float apply(const float row[4], const float point[3]) {
  return row[0] * point[0] + row[1] * point[1] + row[2] * point[2] + row[3];
}

static bool reaches(const spc_record *record, const float point[3]) {
  double squared = 0;
  for (int i = 0; i < 3; i++) squared += pow(fmax(fabsf(apply(record->to_shape[i], point)) - record->extent[i], 0), 2);
  return sqrt(squared) <= record->radius + record->blend_distance;
}

/// A point of the box, often on a face, an edge or a corner, then nearly as far off as the probe reaches.
static void pick_point(const spc_record *record, uint64_t *seed, float point[3]) {
  double local[3], off[3], length = 1e-30;
  for (int i = 0; i < 3; i++) {
    const double along = host_random(seed, -2, 2), held = fmax(fmin(along, 1), -1);
    local[i] = held * record->extent[i];
    off[i] = record->extent[i] > 0 ? along - held : along;
    length += off[i] * off[i];
  }
  point[0] = point[1] = point[2] = 0;
  for (int i = 0; i < 3; i++) {
    local[i] += off[i] / sqrt(length) * (record->radius + record->blend_distance);
    for (int k = 0; k < 3; k++)
      point[k] += (float)(record->to_shape[i][k] * (0.9999 * local[i] - record->to_shape[i][3]));
  }
}

/// As layout.h describes it. Null outside the grid.
static const uint32_t *cluster_of(const spc_table_header *header, const uint32_t *clusters, const float point[3]) {
  const float w = apply(header->to_cluster[2], point), depth = apply(header->to_cluster[3], point);
  const float x = apply(header->to_cluster[0], point) / w, y = apply(header->to_cluster[1], point) / w;
  if (!(w > 0 && x >= 0 && y >= 0 && x < 1 && y < 1)) return NULL;
  const float slice = depth > 0 ? log2f(depth) * header->slices[0] + header->slices[1] : 0;
  const float place[3] = {x * (float)header->grid[0], y * (float)header->grid[1], slice};
  size_t index = 0;
  for (int i = 2; i >= 0; i--) index = index * header->grid[i] + (size_t)fmin(fmax(place[i], 0), header->grid[i] - 1);
  return clusters + index * header->grid[3];
}

static host_tally judge(const spc_table_header *header, const spc_record *records, const uint32_t *clusters,
                        uint32_t tries) {
  host_tally tally = {0};
  uint64_t seed = 1;
  for (uint32_t n = 0; n < tries && header->flags & SPC_TABLE_CLUSTERS; n++) {
    float point[3];
    pick_point(&records[n % header->count], &seed, point);
    const uint32_t *words = cluster_of(header, clusters, point);
    if (!words) continue;
    tally.points++;
    for (uint32_t i = 0; i < header->count; i++) {
      const bool listed = words[1 + i / 32] >> i % 32 & 1, reaching = reaches(&records[i], point);
      tally.listed += listed;
      tally.reaching += reaching;
      tally.missed += (reaching && !listed) || (words[0] >> i / 32 & 1) != (words[1 + i / 32] != 0);
    }
  }
  return tally;
}

bool host_tally_clusters(gpu *g, const spc_vk_view *view, uint32_t tries, host_tally *tally, fault *why) {
  const VkDescriptorBufferInfo parts[] = {view->header, view->records, view->clusters};
  const VkDeviceSize offsets[] = {0, parts[0].range, parts[0].range + parts[1].range};
  gpu_buffer copy;
  if (!gpu_create_buffer(g, offsets[2] + parts[2].range, 0, GPU_HOST, &copy, why)) return false;
  VkCommandBuffer commands = gpu_begin(g);
  for (int i = 0; i < 3; i++) {
    const VkBufferCopy region = {parts[i].offset, offsets[i], parts[i].range};
    vkCmdCopyBuffer(commands, parts[i].buffer, copy.buffer, 1, &region);
  }
  const bool ok = gpu_finish(g, why);
  const char *bytes = copy.mapped;
  if (ok) *tally = judge(copy.mapped, (const void *)(bytes + offsets[1]), (const void *)(bytes + offsets[2]), tries);
  gpu_destroy_buffer(g, &copy);
  return ok;
}
