"""What a scene's time, its cameras and its sky's sun do to a picture."""

import unittest

import levels
import numpy as np
from command import FIXTURES, GREEN, SMALL, CommandTest, read_picture

PLAIN = ["--probes", "none", "--samples", "1", "-o", "view.exr"]


def write_sunny_sky(path):
    """Black, but for a sun 45 degrees up towards +X. Returns the irradiance of a surface that faces it."""
    rgbe = np.zeros((128, 256, 4), np.uint8)
    rgbe[31:33, 127:129] = [128, 128, 128, 128 + 12]
    path.write_bytes(b"#?RADIANCE\n\n-Y 128 +X 256\n" + rgbe.tobytes())
    return 2048 * 4 * (np.pi / 128) ** 2 * np.sqrt(0.5)


class SceneOptions(CommandTest):
    def draw(self, document, *options):
        levels.write_json(self.here / "scene.gltf", document)
        self.succeed("render", "scene.gltf", *PLAIN, *options)
        return read_picture(self.here / "view.exr")

    def green_wall(self, camera):
        """A wall 2 m square, 5 m ahead of the camera."""
        document = levels.gltf([((-1, -1, -5.001), (1, 1, -5), levels.glow(GREEN))])
        document["cameras"] = [camera]
        document["nodes"].append({"camera": 0})
        document["scenes"][0]["nodes"].append(1)
        return document

    def wall_pixels(self, document, *options):
        return int((self.draw(document, "--sky", "none", *options)[..., 1] > 0.5).sum())

    def test_a_cameras_frame_is_kept_whole(self):
        document = self.green_wall({"orthographic": {"xmag": 4, "ymag": 1, "znear": 1, "zfar": 9}})
        self.assertEqual(self.wall_pixels(document, "--size", "64x64"), 16 * 16)
        self.assertEqual(self.draw(document).shape, (320, 1280, 3))

    def test_zfar_clips(self):
        for zfar, pixels in ((4.9, 0), (5.0005, 8 * 8)):
            lenses = {"perspective": {"yfov": 2 * np.arctan(0.8)}, "orthographic": {"xmag": 4, "ymag": 4}}
            for kind, lens in lenses.items():
                document = self.green_wall({kind: lens | {"znear": 1, "zfar": zfar}})
                self.assertEqual(self.wall_pixels(document, "--size", "32x32"), pixels)

    def test_time_poses_the_scene(self):
        document = self.green_wall({"orthographic": {"xmag": 4, "ymag": 4, "znear": 1, "zfar": 9}})
        times = levels.add_floats(document, "SCALAR", [0, 2])
        scales = levels.add_floats(document, "VEC3", [0, 0, 1, 4, 4, 1])
        channel = {"sampler": 0, "target": {"node": 0, "path": "scale"}}
        document["animations"] = [{"channels": [channel], "samplers": [{"input": times, "output": scales}]}]
        self.assertEqual(self.wall_pixels(document, "--size", "32x32", "--time", 1.5), 12 * 12)

    def test_the_skys_sun_casts_a_shadow_and_keeps_its_light(self):
        irradiance = write_sunny_sky(self.here / "sun.hdr")
        white = {"pbrMetallicRoughness": {"metallicFactor": 0}}
        document = levels.gltf([((-9, -1, -9), (9, 0, 9), white), ((2, 3, -1), (4, 3.01, 1), white)])

        def floor_at(x, *options):
            view = [f"--eye={x},1,0.01", f"--target={x},0,0", "--fov", 5, "--size", "8x8"]
            return self.draw(document, "--sky", "sun.hdr", *view, *options).mean()

        lit = irradiance * np.sqrt(0.5) / np.pi
        self.assertAlmostEqual(floor_at(-4) / lit, 1, delta=0.05)
        self.assertLess(floor_at(0), 0.01 * lit)
        self.assertAlmostEqual(floor_at(0, "--sun", "keep") / lit, 1, delta=0.05)

    def test_a_camera_still_sees_the_sun_and_a_bake_names_it(self):
        write_sunny_sky(self.here / "sun.hdr")
        view = ["--sky", "sun.hdr", "--eye", "0,9,0", "--target", "1,10,0", "--fov", 20, "--size", "32x32"]
        document = levels.gltf([((-1, -1, -1), (1, 0, 1), levels.MATTE)])
        extracted, kept = self.draw(document, *view), self.draw(document, *view, "--sun", "keep")
        np.testing.assert_allclose(extracted, kept, rtol=0.01, atol=0.01)
        out, _ = self.succeed("bake", "scene.gltf", "--probes", "room.json", *SMALL, "--sky", "sun.hdr", "-o", "bake")
        self.assertRegex(out, r"directional light .* 0\.707\d, 0\.707\d, -?0\.000")

    def test_a_bake_of_release_1_0_keeps_its_sun_in_the_sky(self):
        write_sunny_sky(self.here / "sun.hdr")
        document = levels.gltf([((-1, -1, -1), (1, 0, 1), levels.MATTE)])
        view = ["--sky", "sun.hdr", "--probes", FIXTURES / "bake", "--eye=0,1,1", "--target=0,0,0", "--size", "8x8"]
        np.testing.assert_array_equal(self.draw(document, *view), self.draw(document, *view, "--sun", "keep"))
        out, _ = self.succeed("bake", "scene.gltf", *view[:4], *SMALL, "-o", "again")
        self.assertIn("directional light", out)


if __name__ == "__main__":
    unittest.main()
