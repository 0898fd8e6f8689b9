"""Making and reading pictures for the tests, with none of our code."""

import os
import struct
import subprocess
import tempfile
import unittest
from pathlib import Path

import numpy as np
import OpenImageIO as oiio


def cube_directions(size):
    u, v = np.meshgrid(*[(np.arange(size) + 0.5) / size * 2 - 1] * 2)
    one = np.ones_like(u)
    faces = [(one, -v, -u), (-one, -v, u), (u, one, v), (u, -one, -v), (u, -v, one), (-u, -v, -one)]
    points = np.array([np.stack(face, -1) for face in faces])
    return points / np.linalg.norm(points, axis=-1, keepdims=True)


def panorama_directions(width):
    turn, polar = np.meshgrid(*((np.arange(count) + 0.5) / width * 2 * np.pi for count in (width, width // 2)))
    return np.stack([-np.sin(polar) * np.cos(turn), np.cos(polar), -np.sin(polar) * np.sin(turn)], -1)


def write_image(path, pixels, kind="float", attributes=(), **fields):
    spec = oiio.ImageSpec(pixels.shape[1], pixels.shape[0], pixels.shape[2], kind)
    for name, value in fields.items():
        setattr(spec, name, value)
    for attribute in attributes:
        spec.attribute(*attribute)
    output = oiio.ImageOutput.create(str(path))
    assert output.open(str(path), spec), output.geterror()
    assert output.write_image(np.ascontiguousarray(pixels, np.float32)), output.geterror()
    output.close()
    return path


def read_image(path, level=0, kind="float"):
    source = oiio.ImageInput.open(str(path))
    assert source, oiio.geterror()
    return source.read_image(0, level, 0, source.spec().nchannels, kind)


def decode_texels(vk_format, data):
    """RGB rows, by the Vulkan specification."""
    if vk_format == 123:
        bits = np.frombuffer(data, "<u4")[:, None]
        return (bits >> np.array([0, 9, 18]) & 511) * 2.0 ** ((bits >> 27).astype(int) - 24)
    return np.frombuffer(data, {97: "<f2", 109: "<f4"}[vk_format]).reshape(-1, 4)[:, :3].astype(float)


def ktx2_levels(path):
    """The Vulkan format, and each level's bytes."""
    data = path.read_bytes()
    vk_format, levels = struct.unpack_from("<I24xI", data, 12)
    spans = [struct.unpack_from("<2Q", data, 80 + 24 * level) for level in range(levels)]
    return vk_format, [data[start : start + length] for start, length in spans]


def read_ktx2(path):
    """Each mip as stored, shaped (6, size, size, 3)."""
    vk_format, levels = ktx2_levels(path)
    size = struct.unpack_from("<I", path.read_bytes(), 20)[0]
    return [decode_texels(vk_format, level).reshape(6, size >> i, size >> i, 3) for i, level in enumerate(levels)]


class Case(unittest.TestCase):
    """Has a folder of its own, `work`."""

    def setUp(self):
        self.work = Path(self.enterContext(tempfile.TemporaryDirectory()))

    def run_program(self, *command, status=0):
        done = subprocess.run(list(map(str, command)), capture_output=True, check=False)
        self.messages = done.stderr.decode().splitlines()
        self.assertEqual(done.returncode, status, self.messages)
        return done.stdout

    def specula(self, *arguments, status=0):
        return self.run_program(os.environ["SPECULA"], *arguments, status=status).decode()

    def dump(self, mode, path):
        data = self.run_program("./image_dump", mode, path)
        width, height = struct.unpack_from("<2I", data)
        return np.frombuffer(data, "<f4", offset=8).reshape(height, width, 3)

    def load_cube(self, path, size=0):
        strip = self.dump(size, path)
        return strip.reshape(6, strip.shape[1], -1, 3)

    def assert_one_message(self, *words):
        self.assertEqual(len(self.messages), 1, self.messages)
        for word in words:
            self.assertIn(str(word), self.messages[0])

    def assert_near(self, actual, expected, absolute=0.0, relative=0.0):
        np.testing.assert_allclose(actual, expected, rtol=relative, atol=absolute, equal_nan=False)
