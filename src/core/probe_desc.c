#include "core/probe_desc.h"

#include <math.h>

#include "core/descriptor.h"
#include "core/error.h"

// Metres. Squares of these still fit a float.
static const double max_length = 1e15;
static const double max_range = 1e17;

void spc_init_probe_desc(spc_probe_desc *desc, size_t size) {
  static const spc_probe_desc defaults = {.size = sizeof defaults,
                                          .rotation = {0, 0, 0, 1},
                                          .box_size = {1, 1, 1},
                                          .blend_distance = 0.5F,
                                          .intensity = 1,
                                          .parallax = SPC_PARALLAX_DISTANCE,
                                          .capture_mask = UINT32_MAX,
                                          .receive_mask = UINT32_MAX,
                                          .enabled = true,
                                          .diffuse = true};
  spci_fill_desc(desc, size, &defaults);
}

spc_result spci_check_point(const char *setting, const double point[3], spc_error *error) {
  SPCI_REQUIRE(point, "%s is null", setting);
  for (int i = 0; i < 3; i++) {
    SPCI_REQUIRE(fabs(point[i]) <= max_length, "%s[%d] is %g; it must be within %g m", setting, i, point[i],
                 max_length);
  }
  return SPC_OK;
}

spc_result spci_check_rotation(const double rotation[4], spc_error *error) {
  SPCI_REQUIRE(rotation, "rotation is null");
  double square = 0;
  for (int i = 0; i < 4; i++) square += rotation[i] * rotation[i];
  SPCI_REQUIRE(square > 1e-12 && square < 1e12,
               "rotation is (%g, %g, %g, %g); it must be a quaternion such as (0, 0, 0, 1)", rotation[0], rotation[1],
               rotation[2], rotation[3]);
  return SPC_OK;
}

static spc_result check_amount(const char *setting, float amount, double most, spc_error *error) {
  SPCI_REQUIRE(amount >= 0 && amount <= most, "%s is %g; it must be from 0 to %g", setting, amount, most);
  return SPC_OK;
}

static spc_result check_shape(const spc_probe_desc *desc, spc_error *error) {
  if (desc->shape == SPC_SHAPE_SPHERE) return check_amount("radius", desc->radius, max_length, error);
  SPCI_REQUIRE(desc->shape == SPC_SHAPE_BOX, "shape is %d; it must be a box or a sphere", (int)desc->shape);
  for (int i = 0; i < 3; i++) {
    SPCI_REQUIRE(desc->box_size[i] > 0 && desc->box_size[i] <= max_length,
                 "box_size[%d] is %g; a box needs three positive extents", i, desc->box_size[i]);
  }
  return SPC_OK;
}

spc_result spci_read_probe_desc(spc_probe_desc *ours, const spc_probe_desc *theirs, spc_error *error) {
  *ours = spc_default_probe_desc();
  SPCI_TRY(spci_read_desc(ours, theirs, "spc_probe_desc", error));
  SPCI_TRY(check_shape(ours, error));
  SPCI_TRY(spci_check_point("position", ours->position, error));
  SPCI_TRY(spci_check_rotation(ours->rotation, error));
  SPCI_TRY(spci_check_point("capture_offset", ours->capture_offset, error));
  SPCI_TRY(check_amount("blend_distance", ours->blend_distance, max_length, error));
  SPCI_TRY(check_amount("intensity", ours->intensity, max_length, error));
  SPCI_TRY(check_amount("range", ours->range, max_range, error));
  SPCI_REQUIRE(ours->parallax <= SPC_PARALLAX_DISTANCE, "parallax is %u; it must be an SPC_PARALLAX value",
               ours->parallax);
  SPCI_REQUIRE((uint32_t)ours->update <= SPC_UPDATE_ON_REQUEST, "update is %d; it must be an SPC_UPDATE value",
               (int)ours->update);
  return SPC_OK;
}

spc_result spc_check_probe(const spc_probe_desc *desc, spc_error *error) {
  spc_probe_desc ours;
  return spci_read_probe_desc(&ours, desc, error);
}
