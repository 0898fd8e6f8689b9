// A ray through the proxy from a surface that the host drew.
// A GPU is quickest with the least code. A CPU tests a triangle in every round, whether or not a ray needs it.
#define SPC_NODES_BETWEEN_LEAVES (CPU_DEVICE ? 3 : 1)
#define SPC_PROXY_LAYOUT binding = REFLECT_BINDING_PROXY
#include "specula/proxy.glsl"
#define SPC_IRRADIANCE_LAYOUT binding = REFLECT_BINDING_VOLUME
#include "specula/irradiance.glsl"
#include "specula/shader/irradiance_hit.glsl"

SpcProxyRay surface_ray(vec3 start, vec3 direction, vec3 surface_normal, float min_opacity) {
  SpcProxyRay ray = spc_proxy_ray(start + view.to_proxy, direction, SPC_NO_LIMIT);
  ray.layers = view.layers;
  ray.min_opacity = min_opacity;
  ray.surface_normal = surface_normal;
  ray.to_eye = towards_eye(start);
  return ray;
}
