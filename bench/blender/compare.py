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
LEVELS = ["sunlit", "sunlit.standard", "emissive"]


def read(path: Path) -> np.ndarray:
    return OpenImageIO.ImageBuf(str(path)).get_pixels(OpenImageIO.FLOAT)[..., :3]


def render(level: str) -> np.ndarray:
    picture = FOLDER / f"{level}.exr"
    options = f"--sky 0.5,0.5,0.5 --size {WIDTH}x{HEIGHT}".split()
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
    blender = ["blender", "--background", "--factory-startup", "--python-exit-code", "1"]
    script = ["--python", HERE / "levels.py", "--", FOLDER, str(WIDTH), str(HEIGHT), str(SAMPLES)]
    subprocess.run(blender + script, check=True, stdout=subprocess.DEVNULL)
    print(f"{'level':16}  Cycles  Specula  ratio  median pixel's ratio")
    for level in LEVELS:
        truth, ours = read(FOLDER / f"{level.split('.')[0]}.cycles.exr"), render(level)
        save_pair(truth, ours, FOLDER / f"{level}.png")
        a, b = truth @ LUMINANCE, ours @ LUMINANCE
        typical = np.median(b / np.maximum(a, 1e-6))
        print(f"{level:16} {a.mean():7.4f} {b.mean():8.4f} {b.mean() / a.mean():6.2f} {typical:6.2f}", flush=True)


if __name__ == "__main__":
    main()
