// specula bake
#include "bake/bake.h"

#include <stdio.h>
#include <string.h>

#include "bake/probe_storage.h"
#include "bake/source.h"
#include "cli/draw_context.h"
#include "cli/flip_options.h"
#include "cli/verbs.h"

enum { FORMAT_WEB = CUBE_EXR + 1 };  // the choices before it are cube_container's

typedef struct bake_options {
  const char *output;
  uint32_t container, encoding;
  flip_options flip;
  bake_format format;
} bake_options;

#define AT(member) offsetof(bake_options, member)

static const option_spec BAKE_OPTIONS[] = {
    {"output", "FOLDER", OPTION_TEXT, AT(output), 0, 0,
     "a new or empty folder, or an earlier bake to replace; for the web, a file"},
    {"format", "ktx2|dds|exr|web", OPTION_CHOICE, AT(container), 0, 0,
     "of the cubes' files; web is one file for three.js [ktx2]"},
    {"encoding", ENCODING_CHOICES, OPTION_CHOICE, AT(encoding), 0, 0, "of radiance [rgba16f]"},
    {"zstd", "", OPTION_FLAG, AT(format.zstd), 0, 0, "supercompress KTX2 files"},
    {0},
};

static bool check_options(cli_call *call, bake_options *bake, const draw_options *options, fault *why) {
  bake->format.encoding = encoding_chosen(bake->encoding);
  bake->format.flip = flip_mirror(&bake->flip);
  if (!bake->output) return options_misuse(call, why, "bake needs -o FOLDER");
  if (!strcmp(options->probes, "none")) return options_misuse(call, why, "--probes none leaves nothing to bake");
  if (bake->container == FORMAT_WEB) {
    return !(bake->encoding || bake->format.zstd || bake->format.flip) ||
           options_misuse(call, why, "--format web has its own encoding, and takes no --encoding, --zstd or --flip");
  }
  bake->format.container = (cube_container)bake->container;
  return cube_container_check(bake->format.container, bake->format.encoding, bake->format.zstd, why) ||
         options_misuse(call, why, "%s", why->text);
}

static bool report(const draw_context *set, const bake_options *bake, const lighting_options *capture, fault *why) {
  spc_pool_desc pool = probe_storage_live_pool(set->renderer, capture);
  pool.baked = true;
  pool.format = bake->format.encoding;
  uint64_t bytes;
  if (!probe_storage_probe_bytes(&pool, &bytes, why)) return false;
  const uint32_t count = set->probes.count;
  printf("Baked %u probe%s into %s; each takes %.3f MiB on a GPU\n", count, count == 1 ? "" : "s", bake->output,
         (double)bytes / (1 << 20));
  sky_print_sun(&set->sun);
  return true;
}

static bool write_bake(draw_context *set, const bake_options *bake, const lighting_options *capture, fault *why) {
  bake_source_set_scene(&set->source, &set->level);
  bake_writer writer;
  const bool written = bake_begin(&writer, bake->output, &set->probes, &set->source, why) &&
                       bake_capture(&writer, set->device, set->renderer, capture, &bake->format, why) &&
                       bake_commit(&writer, why);
  bake_close(&writer);
  return written;
}

static bool bake_for_web(cli_call *call, const char *path, draw_options *options, fault *why) {
  options->scene.output = path;
  draw_context set = {0};
  size_t size;
  const bool baked = output_check(path, why) && draw_context_open(call, options, &set, why) &&
                     draw_context_bake_for_web(&set, options, path, &size, why);
  if (baked) {
    const uint32_t count = set.probes.count;
    printf("Baked %u probe%s into %s, of %.2f MiB\n", count, count == 1 ? "" : "s", path, (double)size / (1 << 20));
    sky_print_sun(&set.sun);
  }
  draw_context_close(&set);
  return baked;
}

bool verb_bake(cli_call *call, fault *why) {
  bake_options bake = {0};
  draw_options options = draw_default_options();
  options.captures_again = true;
  const option_group groups[] = {{BAKE_OPTIONS, &bake}, {FLIP_OPTIONS, &bake.flip}, {DRAW_OPTIONS, &options}, {0}};
  if (!options_parse(call, groups, why) || !check_options(call, &bake, &options, why)) return false;
  if (bake.container == FORMAT_WEB) return bake_for_web(call, bake.output, &options, why);
  if (!bake_check_destination(bake.output, options.sky, why)) return false;
  draw_context set;
  const bool baked = draw_context_open(call, &options, &set, why) && write_bake(&set, &bake, &options.capture, why) &&
                     report(&set, &bake, &options.capture, why);
  draw_context_close(&set);
  return baked;
}
