#!/usr/bin/python3 -B
"""Time and peak memory of a bake of 1,000 probes against 100, with one probe in each room of a grid."""

import argparse
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[2] / "tests/cli"))
import levels
from command import SPECULA

ROOMS_ACROSS = 10
SPACING_METRES = 4.4


def bake(count: int, options: list[str], work: Path) -> tuple[float, float]:
    """Returns wall-clock and CPU seconds."""
    places = [(SPACING_METRES * (i % ROOMS_ACROSS), SPACING_METRES * (i // ROOMS_ACROSS)) for i in range(count)]
    walls = [levels.MATTE] * 4 + [levels.glow((1, 1, 1))]
    boxes = [box for x, z in places for box in levels.room(x, levels.MIRROR, walls, z)]
    scene = levels.write_json(work / "rooms.gltf", levels.gltf(boxes))
    probes = levels.write_probes(work / "rooms.json", [levels.room_probe(x, z) for x, z in places])
    start = time.perf_counter()
    command = [SPECULA, "bake", scene, "--probes", probes, "--face-size", "32", "-o", work / f"bake{count}", *options]
    _, status, usage = os.wait4(subprocess.Popen(command, stdout=subprocess.DEVNULL).pid, 0)
    if status:
        sys.exit("the bake failed")
    wall, cpu = time.perf_counter() - start, usage.ru_utime + usage.ru_stime
    print(f"{count:5} probes: {wall:7.1f} s, {cpu:7.1f} s of CPU, {usage.ru_maxrss / 1024:.0f} MiB", flush=True)
    return wall, cpu


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, epilog="Other options go to `specula bake`.")
    parser.add_argument("--counts", type=int, nargs=2, default=[100, 1000])
    arguments, options = parser.parse_known_args()
    with tempfile.TemporaryDirectory() as work:
        bake(1, options, Path(work))  # fills the driver's shader cache
        few, many = (bake(count, options, Path(work)) for count in arguments.counts)
    print(f"ratio: {many[0] / few[0]:.1f}, and {many[1] / few[1]:.1f} by CPU time")


if __name__ == "__main__":
    main()
