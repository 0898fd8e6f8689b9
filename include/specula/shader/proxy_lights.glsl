// The light that the proxy's punctual lights send to a point, as KHR_lights_punctual defines it.

// Metres. Nearer than this a light grows no brighter, so that a surface which touches it stays finite.
#define SPC_MIN_LIGHT_DISTANCE 0.01

#define SPC_NO_LIMIT 1e30

struct SpcLightSample {
  vec3 direction;   ///< towards the light
  float distance;   ///< the length of its shadow ray
  vec3 irradiance;  ///< over pi, and without shadows: times a colour, it is the radiance that leaves the point
};

uint spc_light_count() { return SPC_PROXY_VECTOR(0u).y; }

bool spc_is_directional(uint light) {
  return SPC_PROXY_VECTOR(SPC_PROXY_VECTOR(0u).w + SPC_LIGHT_VECTORS * light).w == 0u;
}

SpcLightSample spc_sample_light(uint light, vec3 position, vec3 normal) {
  uint at = SPC_PROXY_VECTOR(0u).w + SPC_LIGHT_VECTORS * light;
  uvec4 place = SPC_PROXY_VECTOR(at);
  vec4 aim = spc_proxy_floats(at + 1u), colour = spc_proxy_floats(at + 2u);
  vec2 cone = spc_proxy_floats(at + 3u).xy;
  vec3 offset = uintBitsToFloat(place.xyz) - position;
  float distance = max(length(offset), 1e-9);
  bool directional = place.w == 0u;

  SpcLightSample result;
  result.direction = directional ? -aim.xyz : offset / distance;
  result.distance = directional ? SPC_NO_LIMIT : max(distance - colour.w, 0.0);
  float along_range = distance * aim.w * distance * aim.w;
  float within_cone = clamp(cone.y - cone.x * dot(aim.xyz, result.direction), 0.0, 1.0);
  float falloff = clamp(1.0 - along_range * along_range, 0.0, 1.0) * within_cone * within_cone /
                  max(distance * distance, SPC_MIN_LIGHT_DISTANCE * SPC_MIN_LIGHT_DISTANCE);
  result.irradiance =
      colour.rgb * ((directional ? 1.0 : falloff) * max(dot(normal, result.direction), 0.0) / 3.14159265);
  return result;
}
