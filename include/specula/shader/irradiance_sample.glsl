// Decoding one sample of the irradiance volume.
//
// Irradiance is a quadratic in the normal, as second-order spherical harmonics are. It is fitted to be exact along the
// six axes, which most of a building's surfaces face.

// A word's bytes, lowest first.
vec4 spc_bytes(uint word) { return vec4(uvec4(word, word >> 8, word >> 16, word >> 24) & 255u); }

// What a normal multiplies a sample's bytes by.
struct SpcNormalTerms {
  vec4 positive;  // the squares of the bytes for +x, +y and +z; then the xy byte
  vec4 negative;  // the same for -x, -y and -z; then the yz byte
  float zx;
  float offset;  // takes away the zeros of the three signed bytes
};

SpcNormalTerms spc_normal_terms(vec3 normal) {
  vec3 half_normal = normal * (0.5 / (255.0 * 255.0)), products = normal * normal.yzx / SPC_SIGNED_BYTE_SCALE;
  SpcNormalTerms terms;
  terms.positive = vec4(half_normal * (normal + 1.0), products.x);
  terms.negative = vec4(half_normal * (normal - 1.0), products.y);
  terms.zx = products.z;
  terms.offset = -SPC_SIGNED_BYTE_ZERO * (products.x + products.y + products.z);
  return terms;
}

float spc_add_word(float sum, uint word, vec4 terms) {
  vec4 bytes = spc_bytes(word);
  bytes.xyz *= bytes.xyz;
  return sum + bytes.x * terms.x + bytes.y * terms.y + bytes.z * terms.z + bytes.w * terms.w;
}

float spc_add_channel(float sum, uvec2 words, SpcNormalTerms terms) {
  return spc_add_word(spc_add_word(sum, words.x, terms.positive), words.y, terms.negative);
}

// Irradiance over pi from a sample's two vectors of light, before it is multiplied by their last word. Then their
// spare byte.
vec4 spc_unscaled_light(uvec4 first, uvec4 second, SpcNormalTerms terms) {
  vec4 last = spc_bytes(second.z);
  vec3 light = last.rgb * terms.zx + terms.offset;
  light = vec3(spc_add_channel(light.r, first.xy, terms), spc_add_channel(light.g, first.zw, terms),
               spc_add_channel(light.b, second.xy, terms));
  return vec4(max(light, 0.0), last.a);
}

// How far a point lies on the sample's side of one of its planes, from 0 to 3. `offset` is from the sample, and both
// are in cells.
float spc_plane_distance(uvec4 planes, uint plane, vec3 offset) {
  vec4 bytes = vec4(planes >> (8u * plane) & 255u);
  vec3 scaled = offset * (1.0 / SPC_SIGNED_BYTE_SCALE);
  float distance = bytes.w * (1.0 / SPC_PLANE_STEPS) + SPC_SIGNED_BYTE_ZERO * (scaled.x + scaled.y + scaled.z);
  return distance - bytes.x * scaled.x - bytes.y * scaled.y - bytes.z * scaled.z;
}
