#include "check/check.h"

#include <math.h>
#include <string.h>

#include "base/file.h"
#include "base/output.h"
#include "check/report.h"
#include "check/summary.h"
#include "cli/draw_context.h"
#include "cli/framing.h"
#include "cli/verbs.h"

typedef struct check_request {
  const char *output;
  bool json;
  double min_score;
  check_options scoring;
  framing_options framing;
  draw_options drawing;
} check_request;

#define AT(member) offsetof(check_request, member)

static const option_spec CHECK_OPTIONS[] = {
    {"output", "REPORT.html", OPTION_TEXT, AT(output), 0, 0, "also write a page with a floor plan and the worst views"},
    {"json", "", OPTION_FLAG, AT(json), 0, 0, "print the results as JSON"},
    {"parallax", "none|shape|distance|mesh", OPTION_CHOICE, AT(scoring.parallax), 0, 0,
     "the mode that the engine will use [mesh]"},
    {"min-score", "PERCENT", OPTION_NUMBER, AT(min_score), 0, 100, "exit 1 if that mode scores less [0]"},
    {"colour-samples", "N", OPTION_COUNT, AT(scoring.colour_samples), 0, 65536,
     "pixels whose colour is compared [128]"},
    {"tolerance", "METRES", OPTION_NUMBER, AT(scoring.tolerance), 1e-9, 1e9, "how near the truth is right [0.15]"},
    {"viewpoints", "N", OPTION_COUNT, AT(scoring.viewpoints), 0, 65536, "views besides the scene's cameras [48]"},
    {"size", "WxH", OPTION_SIZE, AT(scoring.size), 1, 2048, "rays in each view [96x54]"},
    {"camera", "NAME", OPTION_TEXT, AT(framing.camera), 0, 0, "score only this camera's view"},
    {"eye", "X,Y,Z", OPTION_POINT, AT(framing.eye), 0, 0, "score only the view from here"},
    {"target", "X,Y,Z", OPTION_POINT, AT(framing.target), 0, 0, "what that view looks at"},
    {"fov", "DEGREES", OPTION_NUMBER, AT(framing.fov), 0.001, 179, "its vertical field of view [the camera's, or 60]"},
    {0},
};

static bool has_one_view(const framing_options *framing) { return framing->camera || !isnan(framing->eye[0]); }

static bool meets_minimum(const check *c, double min_score, fault *why) {
  double score = check_percent(&c->score, c->score.right[c->mode]);
  if (min_score == 0 || score >= min_score) return true;
  if (isnan(score)) return fault_set(why, "no view shows a reflection, so there is no score to meet --min-score");
  return fault_set(why, "the score, %.2f%%, is under --min-score %g", floor(100 * score) / 100, min_score);
}

static bool present(check *c, const check_request *request, const char *scene_path, fault *why) {
  if (request->output && !report_write(c, basename(scene_path), request->output, why)) return false;
  if (!request->json) summary_text(c, stdout);
  return (!request->json || summary_json(c, stdout, why)) && meets_minimum(c, request->min_score, why);
}

static bool check_scene(draw_context *opened, const check_request *request, const char *scene_path, fault *why) {
  check_options scoring = request->scoring;
  render_view view;
  if (has_one_view(&request->framing)) {
    if (!framing_view(&request->framing, &opened->level, &view, why)) return false;
    scoring.camera = &view.camera;
  }
  if (!draw_context_light(opened, &request->drawing, why)) return false;
  check_subject subject = {&opened->level,   &opened->probes,  opened->device,
                           opened->renderer, opened->lighting, !strcmp(request->drawing.sky, "none")};
  check c;
  bool ok = check_run(&subject, &scoring, &c, why) && present(&c, request, scene_path, why);
  check_close(&c);
  return ok;
}

bool verb_check(cli_call *call, fault *why) {
  check_request request = {
      .scoring = check_default_options(), .framing = framing_default_options(), .drawing = draw_default_options()};
  if (!options_parse(call, (option_group[]){{CHECK_OPTIONS, &request}, {DRAW_OPTIONS, &request.drawing}, {0}}, why) ||
      !framing_check(call, &request.framing, why))
    return false;
  if (request.framing.fov && !has_one_view(&request.framing))
    return options_misuse(call, why, "--fov needs --camera or --eye");
  if (request.json && request.output && file_has_extension(request.output, ".json"))
    return options_misuse(call, why, "%s: -o writes HTML; --json prints to standard output, so redirect that",
                          request.output);
  if (request.output && !output_check(request.output, why)) return false;
  request.drawing.scene.output = request.output;
  // Bounces change only colours.
  if (!request.output && !request.scoring.colour_samples) request.drawing.capture.bounces = 1;
  draw_context opened;
  bool ok =
      draw_context_open(call, &request.drawing, &opened, why) && check_scene(&opened, &request, call->operands[0], why);
  draw_context_close(&opened);
  return ok;
}
