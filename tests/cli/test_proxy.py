"""The proxy in a bake, and things that move after it was made."""

import hashlib
import json
import shutil
import unittest

import levels
import numpy as np
from command import FIXTURES, PAINTED_ROOM, VIEW, CommandTest, read_picture

WHITE_BOX = ((-0.5, 0.3, -1.2), (0.5, 1.3, -0.9), levels.glow((1, 1, 1)))


class Proxy(CommandTest):
    def test_an_animated_box_is_left_out_and_reflected_where_it_stands(self):
        level = levels.gltf([*PAINTED_ROOM, WHITE_BOX])
        times = levels.add_floats(level, "SCALAR", [0, 1])
        level["accessors"][times].update(min=[0], max=[1])
        places = levels.add_floats(level, "VEC3", [*WHITE_BOX[0], -0.5, 50, -1.2])
        target = {"node": len(PAINTED_ROOM), "path": "translation"}
        level["animations"] = [
            {"samplers": [{"input": times, "output": places}], "channels": [{"sampler": 0, "target": target}]}
        ]
        levels.write_json(self.here / "moving.gltf", level)
        self.bake("--proxy-error", "0.02", scene="moving.gltf")
        for path in ("bake", "bake/proxy.spcp"):
            out, _ = self.succeed("info", path)
            self.assertRegex(out, r"proxy +\d+ triangles in 1 mesh, 1 instance,")
            self.assertRegex(out, r"proxy error +0.02\n")

        # Under the box, the mirror floor shows it at first, and the blue wall once it has left.
        before, after = (
            self.render("bake", "--parallax", "mesh", "--time", time, scene="moving.gltf")[21, 24] for time in (0, 1)
        )
        self.assertGreater(before.min(), 0.85)
        self.assertLess(after[0], 0.15)
        self.assertGreater(after[2], 0.8)

    def test_a_bake_of_release_1_1_gives_its_light(self):
        # It is of this room with an emission of 1 and an albedo of 0.5, in which the radiance is 2 everywhere.
        levels.write_json(self.here / "room.gltf", levels.gltf(levels.room(0, levels.MIRROR, [levels.MATTE] * 5)))
        bake = FIXTURES / "bake_2_traced"
        self.assertRegex(self.succeed("info", bake)[0], r"volume +364 samples.*\nproxy +80 triangles")
        self.succeed("render", "room.gltf", "--probes", bake, *VIEW, "--parallax", "mesh", "-o", "view.exr")
        picture = read_picture(self.here / "view.exr")
        np.testing.assert_allclose(picture[24:, 12:36], 2, rtol=0.05)  # the mirror floor
        np.testing.assert_allclose(picture[:8, 12:36], 1, rtol=0.1)  # the wall

    def test_a_damaged_one_is_refused_even_if_its_checksum_matches(self):
        shutil.copytree(FIXTURES / "bake_2", self.here / "bake")
        contents = (FIXTURES / "../../proxy/fixtures/version_1.spcp").read_bytes()[:-64]
        (self.here / "bake/proxy.spcp").write_bytes(contents)
        index = json.loads((self.here / "bake/probes.json").read_text())
        entry = {"name": "proxy.spcp", "sha256": hashlib.sha256(contents).hexdigest()}
        index["bake"].setdefault("extra_files", {})["proxy.spcp"] = entry
        levels.write_json(self.here / "bake/probes.json", index)
        for path in ("bake", "bake/proxy.spcp"):
            self.refuse(["info", path], "proxy.spcp", "cut short")


if __name__ == "__main__":
    unittest.main()
