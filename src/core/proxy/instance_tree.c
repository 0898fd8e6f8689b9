// The tree over instances. It is built from their Morton codes (Lauterbach et al., "Fast BVH Construction on GPUs",
// 2009), which is quick enough to do in any frame, and is otherwise only refitted. A child comes after its parent.
#include <string.h>

#include "core/proxy/proxy.h"

// A sort key is a code above an instance's index. From the top, the code says whether the instance is dynamic, whether
// it is small, and then where it is, so that each of the four kinds gets a subtree of its own.
enum { MORTON_BITS = 10, SMALL_BIT = 30, DYNAMIC_BIT = 31, CODE_SHIFT = 32, DIGIT_BITS = 8 };

// An instance is small under this share of the area of them all. A large one would swell every node above it.
static const float SMALL_AREA_SHARE = 1.0f / 16;

// The tree is built again once refitting has made its nodes' area this many times larger or smaller than it
// was. A crowd that gathers has a smaller area, but its old groups then overlap.
static const float MAX_AREA_GROWTH = 1.5f;

static spci_instance_node *nodes_of(spc_proxy *proxy) {
  return (spci_instance_node *)(proxy->bytes + (size_t)SPC_PROXY_ROOT * SPCI_VECTOR_BYTES);
}

static uint32_t every_third_bit(uint32_t bits) {
  bits = (bits | bits << 16) & 0x030000ffu;
  bits = (bits | bits << 8) & 0x0300f00fu;
  bits = (bits | bits << 4) & 0x030c30c3u;
  return (bits | bits << 2) & 0x09249249u;
}

static spci_box centre_of(const spci_box *box) {
  spci_box centre;
  for (int k = 0; k < 3; k++) centre.low[k] = centre.high[k] = (box->low[k] + box->high[k]) / 2;
  return centre;
}

static uint32_t list_keys(spc_proxy *proxy) {
  spci_box all = spci_empty_box(), centres = spci_empty_box();
  uint32_t count = 0;
  for (uint32_t i = 0; i < proxy->instance_slots; i++) {
    if (!spci_is_visible(&proxy->instances[i])) continue;
    const spci_box centre = centre_of(&proxy->instances[i].box);
    spci_grow_box(&all, &proxy->instances[i].box);
    spci_grow_box(&centres, &centre);
    proxy->keys[count++] = i;
  }
  if (!count) return 0;
  float width = 1e-20f;
  for (int k = 0; k < 3; k++)
    width = centres.high[k] - centres.low[k] > width ? centres.high[k] - centres.low[k] : width;
  const float scale = ((1 << MORTON_BITS) - 1) / width, small = SMALL_AREA_SHARE * spci_half_area(&all);
  for (uint32_t i = 0; i < count; i++) {
    const spci_instance_slot *slot = &proxy->instances[proxy->keys[i]];
    const spci_box centre = centre_of(&slot->box);
    uint32_t code = (uint32_t)slot->dynamic << DYNAMIC_BIT | (uint32_t)(spci_half_area(&slot->box) < small)
                                                                 << SMALL_BIT;
    for (int k = 0; k < 3; k++) code |= every_third_bit((uint32_t)((centre.low[k] - centres.low[k]) * scale)) << k;
    proxy->keys[i] |= (uint64_t)code << CODE_SHIFT;
  }
  return count;
}

// A radix sort by code. Its even number of passes leaves the result where it began.
static void sort_keys(uint64_t *keys, uint64_t *spare, uint32_t count) {
  enum { DIGITS = 1 << DIGIT_BITS };
  for (int shift = CODE_SHIFT; shift < 64; shift += DIGIT_BITS) {
    uint32_t starts[DIGITS + 1] = {0};
    for (uint32_t i = 0; i < count; i++) starts[(keys[i] >> shift) % DIGITS + 1]++;
    for (int digit = 1; digit < DIGITS; digit++) starts[digit] += starts[digit - 1];
    for (uint32_t i = 0; i < count; i++) spare[starts[(keys[i] >> shift) % DIGITS]++] = keys[i];
    uint64_t *sorted = spare;
    spare = keys;
    keys = sorted;
  }
}

// How many of at least two keys go to the first child of a node at `level`: those before the highest bit changes.
static uint32_t find_middle(const uint64_t *keys, uint32_t count, uint32_t level) {
  const uint64_t differing = (keys[0] ^ keys[count - 1]) >> CODE_SHIFT;
  uint32_t low = 0, high = count - 1;
  while (differing && high - low > 1) {
    const uint32_t probe = (low + high) / 2;
    const uint64_t from_first = (keys[0] ^ keys[probe]) >> CODE_SHIFT;
    *(from_first < (from_first ^ differing) ? &low : &high) = probe;
  }
  const uint32_t most = 1u << (SPC_BVH_DEPTH - level);  // that fit the levels which are left
  return !differing || high > most || count - high > most ? count / 2 : high;
}

static void build(spc_proxy *proxy) {
  const uint32_t count = list_keys(proxy);
  sort_keys(proxy->keys, proxy->keys + proxy->desc.max_instances, count);
  spci_instance_node *nodes = nodes_of(proxy);
  memset(nodes, 0, sizeof *nodes);
  nodes[0].sides[0].child = count ? SPC_BVH_LEAF | (uint32_t)proxy->keys[0] : 0;
  proxy->node_count = 1;
  struct pending {
    uint32_t node, first, count, level;
  } stack[SPC_BVH_DEPTH + 1] = {{0, 0, count, 1}};
  for (uint32_t waiting = count > 1; waiting;) {
    const struct pending parent = stack[--waiting];
    const uint32_t middle = find_middle(proxy->keys + parent.first, parent.count, parent.level);
    for (int side = 0; side < 2; side++) {
      const uint32_t first = parent.first + (side ? middle : 0), size = side ? parent.count - middle : middle;
      nodes[parent.node].sides[side].child = size > 1 ? proxy->node_count : SPC_BVH_LEAF | (uint32_t)proxy->keys[first];
      if (size > 1) stack[waiting++] = (struct pending){proxy->node_count++, first, size, parent.level + 1};
    }
  }
}

// Returns the summed area of the nodes, leaving out those as large as the root's children, which never loosen.
static float refit(spc_proxy *proxy) {
  spci_instance_node *nodes = nodes_of(proxy);
  float area = 0;
  for (uint32_t i = proxy->node_count; i-- > 0;) {
    spci_box both = spci_empty_box();
    for (int side = 0; side < 2; side++) {
      const uint32_t child = nodes[i].sides[side].child;
      if (!child) continue;  // the root's, with under two instances
      const spci_instance_slot *leaf = child >= SPC_BVH_LEAF ? &proxy->instances[child - SPC_BVH_LEAF] : NULL;
      const spci_box *box = leaf ? &leaf->box : &proxy->node_boxes[child];
      for (int k = 0; k < 3; k++) {
        nodes[i].sides[side].centre[k] = (box->low[k] + box->high[k]) / 2;
        nodes[i].sides[side].half[k] = (box->high[k] - box->low[k]) / 2;
      }
      nodes[i].sides[side].layers = leaf ? leaf->layers : nodes[child].sides[0].layers | nodes[child].sides[1].layers;
      spci_grow_box(&both, box);
      if (i && !leaf) area += spci_half_area(box);
    }
    proxy->node_boxes[i] = both;
  }
  return area;
}

void spci_update_instance_tree(spc_proxy *proxy, bool rebuild) {
  if (!rebuild) {
    const float area = refit(proxy);
    if (area <= MAX_AREA_GROWTH * proxy->built_area && MAX_AREA_GROWTH * area >= proxy->built_area) return;
  }
  build(proxy);
  proxy->built_area = refit(proxy);
}
