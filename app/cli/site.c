// specula site
#include "web/site.h"

#include <stdio.h>
#include <string.h>

#include "base/file.h"
#include "cli/draw_context.h"
#include "cli/framing.h"
#include "cli/verbs.h"
#include "web/web_file.h"

typedef struct site_options {
  const char *output;
  uint32_t quality;
  framing_options framing;
} site_options;

static const char *const QUALITIES[] = {"auto", "off", "shape", "distance", "mesh"};

#define AT(member) offsetof(site_options, member)

static const option_spec SITE_OPTIONS[] = {
    {"output", "FOLDER", OPTION_TEXT, AT(output), 0, 0, "a new folder, or an earlier site to replace"},
    {"quality", "auto|off|shape|distance|mesh", OPTION_CHOICE, AT(quality), 0, 0,
     "that the page starts with [auto: mesh, or shape on a touch screen]"},
    OPTIONS_OF_CAMERA(AT(framing)),
    {"exposure", "auto|EV", OPTION_NUMBER_OR_AUTO, AT(framing.exposure), -100, 100, "in stops [auto]"},
    {0},
};

static bool check_options(cli_call *call, const site_options *site, const draw_options *options, fault *why) {
  if (!site->output) return options_misuse(call, why, "site needs -o FOLDER");
  if (!strcmp(options->probes, "none")) return options_misuse(call, why, "--probes none leaves nothing to bake");
  return framing_check(call, &site->framing, why);
}

// `baked` is a file from bake --format web, or null to capture the probes here.
static bool write_site(cli_call *call, const site_options *site, const draw_options *options, const char *baked,
                       output_folder *folder, fault *why) {
  char bake_path[PATH_MAX];
  if (!file_join(bake_path, folder->staging, SITE_BAKE, why) || (baked && !web_file_copy(baked, bake_path, why))) {
    return false;
  }
  draw_context set;
  render_view view;
  size_t size;
  bool written = draw_context_open(call, options, &set, why) &&
                 (framing_view(&site->framing, &set.level, &view, why) || fault_within(why, "%s", call->operands[0])) &&
                 (baked || draw_context_bake_for_web(&set, options, bake_path, &size, why));
  if (written) {
    const site_desc desc = {.scene_path = call->operands[0],
                            .variant = options->scene.variant,
                            .level = &set.level,
                            .scale = options->scene.scale,
                            .time = options->scene.time.seconds,
                            .sky = &set.sky,
                            .camera = view.camera,
                            .exposure = site->framing.exposure,
                            .quality = QUALITIES[site->quality]};
    written = site_commit(folder, &desc, why);
  }
  draw_context_close(&set);
  return written;
}

bool verb_site(cli_call *call, fault *why) {
  site_options site = {.framing = framing_default_options()};
  draw_options options = draw_default_options();
  options.captures_again = true;
  const option_group groups[] = {{SITE_OPTIONS, &site}, {DRAW_OPTIONS, &options}, {0}};
  if (!options_parse(call, groups, why) || !check_options(call, &site, &options, why)) return false;
  const char *baked = file_has_extension(options.probes, ".specula") ? options.probes : NULL;
  if (baked) options.probes = "none";
  options.keep_sky = true;
  output_folder folder = {0};
  const bool written = site_begin(&folder, site.output, why) && write_site(call, &site, &options, baked, &folder, why);
  output_discard(&folder);
  if (written) printf("Wrote a site into %s; any static server can host it\n", site.output);
  return written;
}
