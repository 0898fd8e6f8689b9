#!/usr/bin/env bash
# Runs every benchmark, or those named: the programs in build/benchmarks and the scripts in bench/*/.
# `./run bench` builds them first. SPECULA_DEVICE chooses the device.
set -uo pipefail
shopt -s nullglob

root=$(dirname "$(realpath "${BASH_SOURCE[0]}")")/..
build=$(realpath -m "${SPECULA_BUILD:-$root/build}")
export SPECULA=$build/specula
cd "$root" || exit 1

names=("$@")
((${#names[@]})) || mapfile -t names < <(find bench -mindepth 1 -maxdepth 1 -type d -printf '%f\n' | sort)

"$SPECULA" devices || exit 1
failed=()
for name in "${names[@]}"; do
  echo -e "\n== $name"
  found=false
  for program in "$build/benchmarks/$name" "bench/$name"/*.{sh,py}; do
    [[ -x $program ]] || continue
    found=true
    "$program" || failed+=("$program")
  done
  $found || failed+=("$name (no such benchmark, or not built)")
done
((${#failed[@]} == 0)) || {
  printf 'Failed: %s\n' "${failed[@]}" >&2
  exit 1
}
