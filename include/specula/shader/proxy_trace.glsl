// Finds where a ray meets the proxy. Both levels of the tree are walked nearest child first. See Aila and Laine,
// "Understanding the Efficiency of Ray Traversal on GPUs", 2009.

// Rays that run together visit up to this many nodes before those that have reached a leaf test its triangles. Fewer
// runs that test for few rays at a time; more keeps rays waiting at their leaves.
#ifndef SPC_NODES_BETWEEN_LEAVES
#define SPC_NODES_BETWEEN_LEAVES 2
#endif

// Triangles grow by this share of their size. Less lets rays through shared edges; more shows as a fringe on huge ones.
#define SPC_EDGE_OVERLAP 2e-5

// No part of a ray's direction is smaller in a box test, so that its inverse stays finite.
#define SPC_MIN_DIRECTION 1e-12

// A triangle within the mesh's error of a ray's start is the ray's own surface if it lies over it, at least this
// squarely (a cosine). Less would open the acute corners of a room; more would leave dark specks on curved silhouettes.
#define SPC_OWN_SURFACE_COSINE 0.7

// An opacity within this of a half is partly opaque.
#define SPC_PARTLY_OPAQUE 0.4

// 2^23. A float of this size holds an integer in its low bits.
#define SPC_INTEGER_FLOAT 8388608.0

#define SPC_NO_NODE 0xffffffffu

/// Make one with spc_proxy_ray, and then change what you need.
struct SpcProxyRay {
  vec3 origin;
  vec3 direction;
  float max_distance;
  uint layers;
  float min_opacity;  ///< a masked triangle stops the ray where its opacity is above this; vary it to dither
  bool any_hit;       ///< a shadow ray: it stops at any hit, and passes through shadowless meshes
  bool static_only;   ///< pass through dynamic instances
  bool still_only;    ///< pass through those of them that moved or changed their pose in this frame
  /// For a ray from a surface that the host drew: its geometric normal, and the direction that it is seen from.
  /// The ray then ignores that surface's own proxy. Both are 0 for other rays.
  vec3 surface_normal;
  vec3 to_eye;
};

struct SpcProxyHit {
  float distance;  ///< the ray's max_distance for a miss
  uint instance;   ///< the index of its first vector
  uint triangle;   ///< the same; 0 for a miss
  vec2 at;         ///< the weights of the triangle's second and third corners
  bool dithered;   ///< the ray met a mask that was partly opaque, so another min_opacity may give another hit
};

SpcProxyRay spc_proxy_ray(vec3 origin, vec3 direction, float max_distance) {
  return SpcProxyRay(origin, direction, max_distance, 0xffffffffu, 0.5, false, false, false, vec3(0.0), vec3(0.0));
}

bool spc_found(SpcProxyHit hit) { return hit.triangle != 0u; }

vec4 spc_proxy_floats(uint index) { return uintBitsToFloat(SPC_PROXY_VECTOR(index)); }

// A normal of an instance's mesh in the world, at no particular length.
vec3 spc_normal_to_world(uint instance, vec3 normal) {
  return normal.x * spc_proxy_floats(instance).xyz + normal.y * spc_proxy_floats(instance + 1u).xyz +
         normal.z * spc_proxy_floats(instance + 2u).xyz;
}

// Whether a triangle that passes close to the ray's start stands for the surface that the ray leaves. The eye sees
// that point, so a ray enters a real obstacle from the eye's side, and leaves its own surface towards the eye's side.
bool spc_is_own_surface(SpcProxyRay ray, uint instance, vec3 normal) {
  vec3 ahead = normalize(spc_normal_to_world(instance, normal * inversesqrt(dot(normal, normal))));
  ahead = dot(ahead, ray.direction) < 0.0 ? -ahead : ahead;
  return dot(ahead, ray.to_eye) > 0.0 || dot(ahead, ray.surface_normal) > SPC_OWN_SURFACE_COSINE;
}

vec3 spc_inverse_direction(vec3 direction) {
  return 1.0 / mix(direction, vec3(SPC_MIN_DIRECTION), lessThan(abs(direction), vec3(SPC_MIN_DIRECTION)));
}

// The distances at which a ray enters and leaves a box. It misses if they are out of order. Boxes are centres and half
// widths because GPUs multiply and add faster than they compare.
vec2 spc_box_span(vec3 centre, vec3 half_width, vec3 inverse, vec3 offset, float limit) {
  vec3 middle = centre * inverse + offset;
  vec3 near = middle - half_width * abs(inverse), far = middle + half_width * abs(inverse);
  // As integers, which some GPUs compare three at a time. Only negative floats are out of order, and those all miss.
  ivec3 enters = floatBitsToInt(near), leaves = floatBitsToInt(far);
  return intBitsToFloat(ivec2(max(max(max(enters.x, enters.y), enters.z), 0),
                              min(min(min(leaves.x, leaves.y), leaves.z), floatBitsToInt(limit))));
}

vec2 spc_grid_box_span(uvec3 box, vec3 inverse, vec3 offset, float limit) {
  vec3 centre = uintBitsToFloat((box & 0xffffu) | floatBitsToUint(SPC_INTEGER_FLOAT));
  return spc_box_span(centre, uintBitsToFloat(box), inverse, offset, limit);
}

// Tests one triangle, with the ray in its mesh's frame.
void spc_trace_triangle(SpcProxyRay ray, vec3 origin, vec3 direction, uint instance, uint triangle,
                        inout SpcProxyHit hit) {
  uvec4 corner = SPC_PROXY_VECTOR(triangle), second = SPC_PROXY_VECTOR(triangle + 1u);
  vec3 edge_b = uintBitsToFloat(second.xyz), edge_c = spc_proxy_floats(triangle + 2u).xyz;
  vec3 from_corner = origin - uintBitsToFloat(corner.xyz);
  vec3 normal = cross(edge_b, edge_c), moment = cross(from_corner, direction);
  float inverse = -1.0 / dot(direction, normal), height = dot(from_corner, normal);
  float distance = height * inverse;
  vec2 at = vec2(dot(moment, edge_c), -dot(moment, edge_b)) * inverse;
  if (min(at.x, at.y) >= -SPC_EDGE_OVERLAP && at.x + at.y <= 1.0 + SPC_EDGE_OVERLAP && distance > 0.0 &&
      distance < hit.distance && (corner.w & ray.layers) != 0u) {
    uvec4 mesh = SPC_PROXY_VECTOR(instance + 5u);
    float error = uintBitsToFloat(mesh.y);
    bool stops = true;
    if (ray.to_eye != vec3(0.0) && height * height < error * error * dot(normal, normal)) {
      stops = !spc_is_own_surface(ray, instance, normal);
    }
    // A loop that runs at most once, because some drivers run both sides of a branch.
    for (uint map = second.w; stops && map >= SPC_MAP_MASKED; map = 0u) {
      float opacity = spc_map_opacity(spc_map_taps((mesh.x & ~SPC_INSTANCE_FLAGS) + map - SPC_MAP_MASKED, at));
      stops = opacity > ray.min_opacity;
      hit.dithered = hit.dithered || abs(opacity - 0.5) < SPC_PARTLY_OPAQUE;
    }
    if (stops) hit = SpcProxyHit(distance, instance, triangle, at, hit.dithered);
  }
}

// The nodes that wait their turn, for both levels of the tree. Each level starts with SPC_NO_NODE.
uint spc_node_stack[2u * SPC_BVH_DEPTH + 2u];

// Goes on to the nearer child that the ray meets, and keeps the other for later. A shadow ray takes the farther, since
// a wall or a roof stops it in fewer steps than the furniture around its start does.
uint spc_next_node(vec2 first, vec2 second, uint first_child, uint second_child, bool any_hit, inout uint top) {
  bool meets_first = first.x <= first.y, meets_second = second.x <= second.y;
  bool swap = !meets_first || (meets_second && (any_hit ? second.y > first.y : second.x < first.x));
  uint next = swap ? second_child : first_child;
  if (meets_first == meets_second) {
    if (meets_first) spc_node_stack[++top] = swap ? first_child : second_child;
    else next = spc_node_stack[top--];
  }
  return next;
}

void spc_trace_instance(SpcProxyRay ray, uint instance, uint top, inout SpcProxyHit hit) {
  vec4 x = spc_proxy_floats(instance), y = spc_proxy_floats(instance + 1u), z = spc_proxy_floats(instance + 2u);
  vec3 origin = vec4(ray.origin, 1.0) * mat3x4(x, y, z), direction = ray.direction * mat3(x.xyz, y.xyz, z.xyz);
  uvec4 grid_origin = SPC_PROXY_VECTOR(instance + 3u), grid_step = SPC_PROXY_VECTOR(instance + 4u);
  uint nodes = grid_origin.w, triangles = grid_step.w;
  vec3 inverse = spc_inverse_direction(direction);
  vec3 offset = (uintBitsToFloat(grid_origin.xyz) - origin) * inverse;
  inverse *= uintBitsToFloat(grid_step.xyz);
  offset -= SPC_INTEGER_FLOAT * inverse;

  spc_node_stack[++top] = SPC_NO_NODE;
  uint passed = (ray.static_only ? SPC_INSTANCE_DYNAMIC : 0u) | (ray.any_hit ? SPC_INSTANCE_SHADOWLESS : 0u);
  uint node = passed != 0u && (SPC_PROXY_VECTOR(instance + 5u).x & passed) != 0u ? SPC_NO_NODE : 0u;
  if (ray.still_only && SPC_PROXY_VECTOR(instance + 5u).w != 0u) node = SPC_NO_NODE;
  while (node != SPC_NO_NODE) {
    for (int step = 0; step < SPC_NODES_BETWEEN_LEAVES && node < SPC_BVH_LEAF; step++) {
      uint at = nodes + SPC_MESH_NODE_VECTORS * node;
      uvec4 first = SPC_PROXY_VECTOR(at), second = SPC_PROXY_VECTOR(at + 1u);
      node = spc_next_node(spc_grid_box_span(first.xyz, inverse, offset, hit.distance),
                           spc_grid_box_span(second.xyz, inverse, offset, hit.distance), first.w, second.w,
                           ray.any_hit, top);
    }
    if (node >= SPC_BVH_LEAF && node != SPC_NO_NODE) {
      uint triangle = triangles + SPC_TRIANGLE_VECTORS * ((node - SPC_BVH_LEAF) >> SPC_LEAF_COUNT_BITS);
      uint left = node & SPC_LEAF_COUNT_MASK;
      if (left != 0u) spc_trace_triangle(ray, origin, direction, instance, triangle, hit);
      // The rest of a leaf waits for the next round, so that other rays need not wait for it.
      node = ray.any_hit && spc_found(hit) ? SPC_NO_NODE
             : left > 1u                   ? node + (1u << SPC_LEAF_COUNT_BITS) - 1u
                                           : spc_node_stack[top--];
    }
  }
}

vec2 spc_instance_box_span(uvec4 centre, uvec4 half_width, SpcProxyRay ray, vec3 inverse, float limit) {
  limit = (half_width.w & ray.layers) != 0u ? limit : -1.0;
  return spc_box_span(uintBitsToFloat(centre.xyz) - ray.origin, uintBitsToFloat(half_width.xyz), inverse, vec3(0.0),
                      limit);
}

/// The nearest triangle along the ray, from either side. It is a large piece of code: call it from one place.
SpcProxyHit spc_trace_proxy(SpcProxyRay ray) {
  SpcProxyHit hit = SpcProxyHit(ray.max_distance, 0u, 0u, vec2(0.0), false);
  uvec4 table = SPC_PROXY_VECTOR(0u);
  uint top = 0u;
  spc_node_stack[0] = SPC_NO_NODE;
  // A ray that is not finite would meet every box.
  bool sound = dot(abs(ray.origin) + abs(ray.direction), vec3(1.0)) < 1e30;
  uint node = table.x != 0u && sound ? 0u : SPC_NO_NODE;
  while (node != SPC_NO_NODE) {
    vec3 inverse = spc_inverse_direction(ray.direction);
    while (node < SPC_BVH_LEAF) {
      uint at = SPC_PROXY_ROOT + SPC_INSTANCE_NODE_VECTORS * node;
      uvec4 first = SPC_PROXY_VECTOR(at), second = SPC_PROXY_VECTOR(at + 2u);
      node = spc_next_node(spc_instance_box_span(first, SPC_PROXY_VECTOR(at + 1u), ray, inverse, hit.distance),
                           spc_instance_box_span(second, SPC_PROXY_VECTOR(at + 3u), ray, inverse, hit.distance),
                           first.w, second.w, ray.any_hit, top);
    }
    if (node != SPC_NO_NODE) {
      spc_trace_instance(ray, table.z + SPC_INSTANCE_VECTORS * (node - SPC_BVH_LEAF), top, hit);
      node = ray.any_hit && spc_found(hit) ? SPC_NO_NODE : spc_node_stack[top--];
    }
  }
  return hit;
}
