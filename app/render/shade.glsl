// Lighting, shared by the forward and deferred paths: `gather` looks up all the indirect light, which
// arrives from probes and sky, and `shade` applies the BRDF to that and to the punctual lights.
#include "render/brdf.glsl"
#include "render/gbuffer.glsl"
#include "render/lights.glsl"
#include "render/sky.glsl"
#include "render/traced.glsl"

layout(constant_id = CONSTANT_PARALLAX) const uint MAX_PARALLAX = 2u;
layout(constant_id = CONSTANT_POOLS) const uint POOLS = 1u;
#define SPC_SET 1
#define SPC_POOLS POOLS
#define SPC_TURNING 0
#define SPC_NO_SKY (!HAS(FEATURE_SKY_CUBE))
#define SPC_SMALL_TABLE HAS(FEATURE_SMALL_TABLE)
#define SPC_MAX_PARALLAX MAX_PARALLAX
#include "specula/specula.glsl"
#define SPC_IRRADIANCE_LAYOUT set = 0, binding = WORLD_BINDING_VOLUME
#include "specula/irradiance.glsl"

const float MIN_RAY_ELEVATION = 1e-4;  // the sine of a reflected ray's angle above its triangle
const float GOLDEN_TURN = 0.381966;    // between the hues of consecutive probes, which keeps any few of them apart
const float BLUE_TURN = 2.0 / 3.0;     // from red, round the circle of hues

struct IndirectLight {
  vec3 radiance;         // in the sharpest lobe
  vec3 second_radiance;  // in a coated surface's second lobe
  vec3 irradiance;       // over pi
  float distance;        // to what the sharpest lobe's ray hit, or 0
  vec3 diagram;          // for the views that show the lookup itself
};

const IndirectLight NO_LIGHT = IndirectLight(vec3(0), vec3(0), vec3(0), 0.0, vec3(0));

struct Shaded {
  vec3 colour;
  float entering;  // the share of light that passes the surface of a non-metal
  vec4 reflected;  // IndirectLight's radiance and distance
  uvec4 mirror;    // see pack_mirror
};

// A rough lobe leans towards the normal. A mapped or smoothed normal may send it into the surface.
vec3 reflected_ray(Surface s, Lobe lobe) {
  float alpha = lobe.roughness * lobe.roughness;
  vec3 ray = mix(reflect(-towards_eye(s.position), lobe.normal), lobe.normal, alpha * alpha);
  return normalize(ray + s.geometric_normal * max(MIN_RAY_ELEVATION - dot(ray, s.geometric_normal), 0.0));
}

vec3 hue(float turn) { return clamp(abs(fract(turn + vec3(0, 2, 1) / 3.0) * 6.0 - 3.0) - 1.0, 0.0, 1.0); }

vec3 diagram(SpcBlend blend, SpcReflection reflection, float distance) {
  if (frame.show == SHOW_DISTANCE) return vec3(distance);
  float effort = min(float(reflection.steps) / float(frame.max_steps), 1.0);
  if (frame.show == SHOW_STEPS) return hue(BLUE_TURN * (1.0 - effort));
  vec3 mixed = vec3(0);
  for (int i = 0; i < SPC_MAX_BLEND; i++) mixed += blend.weight[i] * hue(GOLDEN_TURN * float(blend.record[i]));
  return mixed;
}

vec3 over_sky(SpcReflection reflection, vec3 sky) { return reflection.radiance + sky * (1.0 - reflection.coverage); }

// The volume replaces the probes' diffuse light, and dims their reflections where it is the darker.
void light_by_volume(Surface s, vec4 diffuse, inout IndirectLight light) {
  vec3 local = diffuse.rgb + light.irradiance * (1.0 - diffuse.a);
  if (!HAS(FEATURE_TRACED))
    light.radiance *= spc_reflection_dimming(local, light.irradiance, sharpest_lobe(s).roughness);
  if (has_coat(s)) light.second_radiance *= spc_reflection_dimming(local, light.irradiance, second_lobe(s).roughness);
  if (frame.volume_eye.w != 0.0) light.radiance = light.second_radiance = local;
  light.irradiance = local;
}

// Lays the probes' light over the sky's, except in the lobe that the reflection pass supplies.
void light_by_probes(Surface s, vec3 ray, vec3 second_ray, inout IndirectLight light) {
  SpcSurface point = spc_surface(s.position, s.geometric_normal, s.layers);
  SpcBlend blend = spc_choose(point);
  // lavapipe compiles and runs even a loop of no rounds, unless a constant rules it out.
  if (!HAS(FEATURE_TRACED) || HAS(FEATURE_COAT)) {
    // One call serves both lobes, since each copy of it is slow to compile.
    for (int lobe = HAS(FEATURE_TRACED) ? 1 : 0; lobe < (has_coat(s) ? 2 : 1); lobe++) {
      float roughness = lobe == 0 ? sharpest_lobe(s).roughness : second_lobe(s).roughness;
      SpcReflection reflection = spc_specular(blend, point, lobe == 0 ? ray : second_ray, roughness);
      if (lobe == 0) {
        light.radiance = over_sky(reflection, light.radiance);
        light.distance = reflection.distance < frame.max_ray_length ? max(reflection.distance, 0.0) : 0.0;
        light.diagram = diagram(blend, reflection, light.distance);
      } else {
        light.second_radiance = over_sky(reflection, light.second_radiance);
      }
    }
  }
  vec4 diffuse = spc_diffuse(blend, s.base_lobe.normal);
  light.irradiance = diffuse.rgb + light.irradiance * (1.0 - diffuse.a);
}

vec4 volume_light(Surface s) {
  vec3 position = s.position + frame.volume_eye.xyz;
  return spc_irradiance_at(position, s.base_lobe.normal, s.geometric_normal, towards_eye(s.position));
}

IndirectLight gather(Surface s, ivec2 pixel) {
  Lobe sharpest = sharpest_lobe(s), second = second_lobe(s);
  vec3 ray = reflected_ray(s, sharpest), second_ray = reflected_ray(s, second);
  IndirectLight light = NO_LIGHT;
  light.radiance = sky_radiance(ray, sharpest.roughness);
  if (has_coat(s)) light.second_radiance = sky_radiance(second_ray, second.roughness);
  light.irradiance = sky_irradiance(s.base_lobe.normal);
  bool in_pass = HAS(FEATURE_TRACED) && find_traced_pixel(s, pixel);
  vec4 diffuse = vec4(0);
  if (HAS(FEATURE_VOLUME)) diffuse = in_pass ? traced_irradiance(pixel) : volume_light(s);
  if (HAS(FEATURE_PROBES)) {
    if (!HAS(FEATURE_TRACED) || has_coat(s) || diffuse.a < 1.0) light_by_probes(s, ray, second_ray, light);
  }
  if (HAS(FEATURE_VOLUME)) light_by_volume(s, diffuse, light);
  if (HAS(FEATURE_TRACED)) {
    vec4 traced = in_pass ? traced_light(pixel) : vec4(light.irradiance, 1);
    light.radiance = traced.rgb + light.radiance * (1.0 - traced.a);
    light.distance = traced_distance(pixel);
    light.diagram = vec3(light.distance);
  }
  // In a capture, a coated sample may share the lookup of a bare one.
  if (!has_coat(s)) light.second_radiance = light.radiance;
  return light;
}

vec3 direct_light(Surface s, Brdf brdf) {
  vec3 sum = vec3(0), to_light;
  if (HAS(FEATURE_SUNS)) {
    for (uint i = 0u; i < frame.suns; i++) {
      vec3 light = sun_light(i, s.position, s.geometric_normal, to_light);
      sum += light * reflectance(s, brdf, to_light);
    }
  }
  if (HAS(FEATURE_LOCAL_LIGHTS)) {
    for (uint i = frame.suns; i < frame.lights; i++) {
      vec3 light = local_light(i, s.position, s.geometric_normal, to_light);
      sum += light * reflectance(s, brdf, to_light);
    }
  }
  return sum;
}

bool shows_everything() { return frame.show == 0u || frame.show == SHOW_MIRROR; }

Shaded unlit(Surface s) { return Shaded(shows_everything() ? s.emission : vec3(0), 0.0, vec4(0), uvec4(0)); }

// An occlusion map says nothing of the one direction that a mirror reflects.
float specular_occlusion(Surface s, Lobe lobe) { return mix(1.0, s.occlusion, lobe.roughness); }

// `scattered` is as for make_brdf. A sheen is so wide that it takes the diffuse light.
Shaded shade(Surface s, IndirectLight light, float scattered) {
  Brdf brdf = make_brdf(s, scattered);
  vec3 base_weight = brdf.specular_albedo * specular_occlusion(s, s.base_lobe);
  vec3 coat_weight = vec3(brdf.coat_albedo * specular_occlusion(s, s.coat_lobe));
  vec3 sharpest_weight = coat_is_sharpest(s) ? coat_weight : base_weight;
  vec3 specular = sharpest_weight * light.radiance;
  if (HAS(FEATURE_COAT)) specular += (coat_is_sharpest(s) ? base_weight : coat_weight) * light.second_radiance;
  vec3 diffuse = (brdf.diffuse_albedo + brdf.sheen_albedo) * s.occlusion * light.irradiance;
  vec3 colour = s.emission * (1.0 - brdf.coat_fresnel) + diffuse + direct_light(s, brdf) + specular;
  if (!shows_everything()) {
    colour = frame.show == SHOW_REFLECTION ? specular : frame.show == SHOW_DIFFUSE ? diffuse : light.diagram;
    if (frame.show != SHOW_REFLECTION) sharpest_weight = vec3(0);
  }
  Lobe sharpest = sharpest_lobe(s);
  uvec4 mirror = pack_mirror(sharpest_weight, sharpest.roughness, reflected_ray(s, sharpest), s.geometric_normal);
  return Shaded(colour, brdf.entering, vec4(light.radiance, light.distance), HAS(FEATURE_SSR) ? mirror : uvec4(0));
}
