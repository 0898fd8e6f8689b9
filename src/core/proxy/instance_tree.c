// The tree over instances. It is built from their Morton codes (Lauterbach et al., "Fast BVH Construction on GPUs",
// 2009), which is quick enough to do in any frame, and is otherwise only refitted. A child comes after its parent.
#include <string.h>

#include "core/proxy/lanes.h"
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
    const spci_box box = spci_instance_box(proxy, i), centre = centre_of(&box);
    spci_grow_box(&all, &box);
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
    const spci_box box = spci_instance_box(proxy, (uint32_t)proxy->keys[i]), centre = centre_of(&box);
    uint32_t code = (uint32_t)slot->dynamic << DYNAMIC_BIT | (uint32_t)(spci_half_area(&box) < small) << SMALL_BIT;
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

// An instance keeps its layers, so a tree does too.
static void gather_layers(spc_proxy *proxy) {
  spci_instance_node *nodes = nodes_of(proxy);
  for (uint32_t i = proxy->node_count; i-- > 0;) {
    for (int side = 0; side < 2; side++) {
      const uint32_t child = nodes[i].sides[side].child;
      nodes[i].sides[side].layers = child >= SPC_BVH_LEAF ? proxy->instances[child - SPC_BVH_LEAF].layers
                                    : child               ? nodes[child].sides[0].layers | nodes[child].sides[1].layers
                                                          : 0;
    }
  }
}

typedef struct corners {
  spci_lanes low, high;
} corners;

// `first_node` is where the nodes' boxes start.
static inline corners fit_side(const spci_padded_box *boxes, uint32_t first_node, spci_instance_side *side) {
  const spci_padded_box *box = &boxes[side->child % SPC_BVH_LEAF + (side->child < SPC_BVH_LEAF) * first_node];
  const corners fitted = {spci_lanes_load(box->low), spci_lanes_load(box->high)};
  float centre[4], half[4];
  spci_lanes_store(centre, spci_lanes_times(spci_lanes_add(fitted.low, fitted.high), 0.5f));
  spci_lanes_store(half, spci_lanes_times(spci_lanes_sub(fitted.high, fitted.low), 0.5f));
  memcpy(side->centre, centre, sizeof side->centre);
  memcpy(side->half, half, sizeof side->half);
  return fitted;
}

// Returns the summed area of the nodes, leaving out the root and its children, which never loosen.
static float refit(spc_proxy *proxy) {
  spci_instance_node *nodes = nodes_of(proxy);
  spci_padded_box *boxes = proxy->boxes;
  const uint32_t first_node = proxy->desc.max_instances;
  const uint32_t top[2] = {nodes[0].sides[0].child, nodes[0].sides[1].child};
  float area = 0;
  for (uint32_t i = proxy->node_count; i-- > 1;) {
    const corners a = fit_side(boxes, first_node, &nodes[i].sides[0]),
                  b = fit_side(boxes, first_node, &nodes[i].sides[1]);
    const spci_lanes low = spci_lanes_min(a.low, b.low), high = spci_lanes_max(a.high, b.high);
    const spci_lanes size = spci_lanes_sub(high, low);
    spci_lanes_store(boxes[first_node + i].low, low);
    spci_lanes_store(boxes[first_node + i].high, high);
    if (i != top[0] && i != top[1]) area += spci_lanes_dot(size, spci_lanes_yzx(size));
  }
  for (int side = 0; side < 2; side++) {
    if (top[side]) fit_side(boxes, first_node, &nodes[0].sides[side]);  // it has none with under two instances
  }
  return area;
}

void spci_update_instance_tree(spc_proxy *proxy, bool rebuild) {
  if (!rebuild) {
    const float area = refit(proxy);
    if (area <= MAX_AREA_GROWTH * proxy->built_area && MAX_AREA_GROWTH * area >= proxy->built_area) return;
  }
  build(proxy);
  gather_layers(proxy);
  proxy->built_area = refit(proxy);
}
