"""Installs the build under test, and builds other projects with it."""

import os
import subprocess
import tempfile
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ.get("SPECULA", ROOT / "build/specula")).resolve().parent
CONSUMER = Path(__file__).resolve().parent / "consumer"


def run(*command, **options):
    """Returns standard output."""
    done = subprocess.run(list(map(str, command)), text=True, capture_output=True, **options)
    if done.returncode != 0:
        raise AssertionError(f"{' '.join(done.args)} exited with {done.returncode}:\n{done.stdout}{done.stderr}")
    return done.stdout


def build(source, folder, **settings):
    run("cmake", "-S", source, "-B", folder, "-G", "Ninja", *(f"-D{key}={value}" for key, value in settings.items()))
    run("cmake", "--build", folder)
    return folder


def sanitizer_flags():
    """What a program needs to link the build under test."""
    sanitized = "SPECULA_SANITIZE:BOOL=ON" in (BUILD / "CMakeCache.txt").read_text()
    return ["-fsanitize=address,undefined"] if sanitized else []


class ScratchTest(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        scratch = tempfile.TemporaryDirectory()
        cls.addClassCleanup(scratch.cleanup)
        cls.here = Path(scratch.name)


class InstalledTest(ScratchTest):
    """The installation is moved before use, so nothing in it can depend on where it was put."""

    @classmethod
    def setUpClass(cls):
        super().setUpClass()
        run("cmake", "--install", BUILD, "--prefix", cls.here / "first")
        cls.prefix = (cls.here / "first").rename(cls.here / "prefix")
        cls.libraries = next(cls.prefix.rglob("libspecula.a")).parent

    @classmethod
    def build_against(cls, source):
        flags = " ".join([*sanitizer_flags(), "-Wall -Wextra -Werror"])
        return build(source, cls.here / source.name, CMAKE_PREFIX_PATH=cls.prefix, CMAKE_C_FLAGS=flags)
