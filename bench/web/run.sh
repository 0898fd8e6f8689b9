#!/usr/bin/env bash
# The three.js package's sizes and frame times. SCENE names a glTF file, in place of the tests' room. SIZE is the
# picture's, ROUNDS says how often each tier is timed, and TIERS lists the tiers, with commas between.
# For a GPU, set CHROMIUM_FLAGS, to "--use-angle=vulkan" for example.
set -euo pipefail
web=$(dirname "$(realpath "${BASH_SOURCE[0]}")")/../../web
"$web/tools/build"
exec node "$web/tools/bench.js" ${SCENE:+"$SCENE"} "$@"
