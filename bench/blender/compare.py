#!/usr/bin/python3
"""Compares Specula with Cycles on two levels made in Blender, by mean linear brightness.

Leaves the levels, and each pair of pictures side by side (Cycles on the left), in build/blender.
"""

import os
import shutil
import subprocess
from pathlib import Path

import numpy as np
import OpenImageIO

HERE = Path(__file__).parent
FOLDER = Path("build/blender").resolve()
WIDTH, HEIGHT, SAMPLES = 240, 135, 64
LUMINANCE = np.array([0.2126, 0.7152, 0.0722])
RUNS = [("sunlit", 3), ("sunlit.standard", 3), ("sunlit", 8), ("emissive", 3), ("emissive", 8)]


def read(path: Path) -> np.ndarray:
    return OpenImageIO.ImageBuf(str(path)).get_pixels(OpenImageIO.FLOAT)[..., :3]


def render(level: str, bounces: int) -> np.ndarray:
    picture = FOLDER / f"{level}.{bounces}.exr"
    options = f"--sky 0.5,0.5,0.5 --size {WIDTH}x{HEIGHT} --bounces {bounces} --face-size 64".split()
    command = [os.environ.get("SPECULA", "build/specula"), "render", FOLDER / f"{level}.glb", "-o", picture]
    subprocess.run(command + options, check=True)
    return read(picture)


def save_pair(truth: np.ndarray, ours: np.ndarray, path: Path) -> None:
    exposed = np.hstack([truth, ours]) * 0.18 / np.median(truth @ LUMINANCE)
    OpenImageIO.ImageBuf(np.float32(exposed.clip(0, 1) ** (1 / 2.2))).write(str(path), "uint8")


def main() -> None:
    if not shutil.which("blender"):
        print("skipped: install Debian's blender")
        return
    FOLDER.mkdir(parents=True, exist_ok=True)
    blender = ["blender", "--background", "--factory-startup", "--python-exit-code", "1", "--python", HERE / "levels.py"]
    subprocess.run([*blender, "--", FOLDER, str(WIDTH), str(HEIGHT), str(SAMPLES)], check=True, stdout=subprocess.DEVNULL)
    print(f"{'level':16} bounces  Cycles  Specula  ratio  median pixel's ratio")
    for level, bounces in RUNS:
        truth, ours = read(FOLDER / f"{level.split('.')[0]}.cycles.exr"), render(level, bounces)
        save_pair(truth, ours, FOLDER / f"{level}.{bounces}.png")
        a, b = truth @ LUMINANCE, ours @ LUMINANCE
        typical = np.median(b / np.maximum(a, 1e-6))
        print(f"{level:16} {bounces:7} {a.mean():7.4f} {b.mean():8.4f} {b.mean() / a.mean():6.2f} {typical:6.2f}", flush=True)


if __name__ == "__main__":
    main()
