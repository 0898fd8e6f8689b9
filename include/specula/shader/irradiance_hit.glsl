// Where to sample the irradiance volume for a reflected ray's hit. Include it after irradiance.glsl and proxy.glsl.

// Hits lie in creases far more often than pixels do, and one slow lookup holds up the rays beside it. So a hit is
// looked up this many of the volume's cells towards free space. Less is slower; more takes light from off the surface.
#define SPC_HIT_RETREAT 0.2

// The arguments of spc_irradiance_at.
struct SpcVolumePoint {
  vec3 position;
  vec3 geometric_normal;
  vec3 to_eye;
};

// Metres between the volume's closest samples.
float spc_finest_cell() {
  float cells_per_metre = uintBitsToFloat(SPC_IRRADIANCE_VECTOR(SPC_IRRADIANCE_ORIGIN_WITHIN).w);
  return exp2(float(SPC_IRRADIANCE_VECTOR(SPC_IRRADIANCE_TABLE).z)) / max(cells_per_metre, 1e-20);
}

vec3 spc_slide_along(vec3 direction, vec3 normal) { return direction - min(dot(direction, normal), 0.0) * normal; }

// The volume's lookup moves a hit off its surface and towards free space. A hit a cell or so from the surface that its
// ray left, as under a ball, must move through neither of the two, since the outdoors may lie behind them. The way from
// there to the eye is known to be free.
SpcVolumePoint spc_hit_in_volume(vec3 position, vec3 normal, SpcProxyRay ray, float distance) {
  float near = clamp(2.0 - distance / spc_finest_cell(), 0.0, 1.0);
  vec3 lift = mix(normal, spc_slide_along(normal, ray.surface_normal), near);
  vec3 away = mix(-ray.direction, spc_slide_along(ray.to_eye, normal), near);
  return SpcVolumePoint(position + away * (SPC_HIT_RETREAT * spc_finest_cell()), lift, away);
}
