// A sample's light: summing rays into it, and packing it as irradiance_sample.glsl reads it.

const float MAX_LIGHT = 1e30;

// Each column is a colour. In working memory the spare byte holds the noise, and is 0 only where there is no light yet.
struct Light {
  mat3 positive, negative;  // irradiance over pi towards each axis
  mat3 products;            // the coefficients of xy, yz and zx
  float noise;              // the standard error of the mean level
};

vec3 mean_colour(Light light) { return (light.positive + light.negative) * vec3(1.0 / 6.0); }

Light weighted_sum(Light a, float of_a, Light b, float of_b) {
  return Light(a.positive * of_a + b.positive * of_b, a.negative * of_a + b.negative * of_b,
               a.products * of_a + b.products * of_b, a.noise * of_a + b.noise * of_b);
}

// Sums over rays. A column holds their radiance and then 1, each times their weight and one function of direction.
struct RaySums {
  mat3x4 positive, negative, products;
  vec4 spread;  // see spread_terms
};

vec4 spread_terms(vec3 radiance, float weight) {
  float level = weight * level_of(radiance);
  return vec4(level * level, level * weight, weight * weight, weight);
}

// Dividing by the summed weights makes an even light exact, whichever way the rays went.
Light light_of(RaySums sums) {
  Light light;
  for (int k = 0; k < 3; k++) {
    light.positive[k] = sums.positive[k].rgb / max(sums.positive[k].a, 1e-9);
    light.negative[k] = sums.negative[k].rgb / max(sums.negative[k].a, 1e-9);
  }
  vec3 mean = mean_colour(light);
  float level = level_of(mean), weight = max(sums.spread.w, 1e-9);
  for (int k = 0; k < 3; k++) light.products[k] = 4.0 * (sums.products[k].rgb - mean * sums.products[k].a) / weight;
  light.noise = sqrt(max(dot(sums.spread.xyz, vec3(1.0, -2.0 * level, level * level)), 0.0)) / weight;
  return light;
}

uint pack_bytes(vec4 bytes) {
  uvec4 whole = uvec4(clamp(round(bytes), 0.0, 255.0));
  return whole.x | whole.y << 8 | whole.z << 16 | whole.w << 24;
}

float peak_of(Light light) {
  vec3 peak = vec3(0);
  for (int k = 0; k < 3; k++) peak = max(peak, max(light.positive[k], light.negative[k]));
  return min(max(peak.r, max(peak.g, peak.b)), MAX_LIGHT);
}

float noise_byte(Light light) {
  return clamp(255.0 * sqrt(light.noise / max(peak_of(light), 1.0 / MAX_LIGHT)), 1.0, 255.0);
}

void pack_light(Light light, float spare_byte, out uvec4 first, out uvec4 second) {
  float peak = peak_of(light), inverse = 1.0 / max(peak, 1.0 / MAX_LIGHT);
  mat3 positive = transpose(light.positive * inverse), negative = transpose(light.negative * inverse);
  mat3 products = light.products * (inverse * SPC_SIGNED_BYTE_SCALE) + SPC_SIGNED_BYTE_ZERO;
  uvec2 channels[3];
  for (int c = 0; c < 3; c++) {
    channels[c] = uvec2(pack_bytes(vec4(255.0 * sqrt(max(positive[c], 0.0)), products[0][c])),
                        pack_bytes(vec4(255.0 * sqrt(max(negative[c], 0.0)), products[1][c])));
  }
  first = uvec4(channels[0], channels[1]);
  second = uvec4(channels[2], pack_bytes(vec4(products[2], spare_byte)), floatBitsToUint(peak));
}

Light unpack_light(uvec4 first, uvec4 second) {
  mat4x3 positive = transpose(mat3x4(spc_bytes(first.x), spc_bytes(first.z), spc_bytes(second.x)));
  mat4x3 negative = transpose(mat3x4(spc_bytes(first.y), spc_bytes(first.w), spc_bytes(second.y)));
  vec4 last = spc_bytes(second.z);
  float peak = uintBitsToFloat(second.w), per_square = peak / (255.0 * 255.0);
  return Light(matrixCompMult(mat3(positive), mat3(positive)) * per_square,
               matrixCompMult(mat3(negative), mat3(negative)) * per_square,
               (mat3(positive[3], negative[3], last.rgb) - SPC_SIGNED_BYTE_ZERO) * (peak / SPC_SIGNED_BYTE_SCALE),
               last.a * last.a * per_square);
}

// `at` is the index of the first of two vectors of working memory.
bool has_light(uint at) { return work[at + 1u].z >> 24 != 0u; }
Light load_light(uint at) { return unpack_light(work[at], work[at + 1u]); }
void store_light(uint at, Light light) { pack_light(light, noise_byte(light), work[at], work[at + 1u]); }

uint direct_light_of(uint index) { return WORK_DIRECT(push.capacity) + 2u * index; }
uint total_light_of(uint index) { return WORK_TOTAL(push.capacity) + SPC_SAMPLE_VECTORS * index + 1u; }
uint next_light_of(uint index) { return WORK_NEXT(push.capacity) + SPC_SAMPLE_VECTORS * index + 1u; }
