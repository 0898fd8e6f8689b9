"""The irradiance volume and relighting, through the command."""

import json
import math
import sys
import unittest
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1] / "cli"))
import levels  # noqa: E402
from command import FIXTURES, CommandTest, read_picture  # noqa: E402

QUICK = ["--face-size", 32, "--volume-spacing", 1, "--volume-rays", 128]
LOOK_DOWN = ["--eye", "0,1.5,1", "--target", "0,0,0", "--fov", 30, "--size", "16x16", "--samples", 1]
NO_SPECULAR = {"KHR_materials_specular": {"specularFactor": 0}}


def matte(albedo, emission=0):
    colour = {"baseColorFactor": [albedo] * 3 + [1], "metallicFactor": 0}
    return {"pbrMetallicRoughness": colour, "emissiveFactor": [emission] * 3, "extensions": NO_SPECULAR}


class Volume(CommandTest):
    def look(self, scene, probes, *options):
        self.succeed("render", scene, "--probes", probes, *QUICK, *LOOK_DOWN, "-o", "view.exr", *options)
        return read_picture(self.here / "view.exr")

    def test_a_baked_white_room_has_every_bounce(self):
        white = matte(0.8, 1)
        levels.write_json(self.here / "white.gltf", levels.gltf(levels.room(0, white, [white] * 5)))
        self.succeed("bake", "white.gltf", "--probes", "room.json", *QUICK, "-o", "bake")
        self.assertRegex(self.succeed("info", "bake")[0], r"volume +\d+ samples, 1 m apart")
        self.assertRegex(self.succeed("info", "bake/irradiance.spci")[0], r"volume, filled\nvolume +\d+ samples, 1 m")
        picture = self.look("white.gltf", "bake", "--parallax", "shape")
        self.assertLess(abs(picture / 5 - 1).max(), 0.05)
        view = ["--eye", "0,1.5,1", "--target", "0,0,0", "--size", "8x8", "--parallax", "shape", "--colour-samples", 0]
        score = json.loads(self.succeed("check", "white.gltf", "--probes", "bake", *view, "--json")[0])["diffuse"]
        self.assertLess(max(score["error"], abs(score["bias"])), 5)

        levels.write_json(self.here / "mirror.gltf", levels.gltf(levels.room(0, levels.MIRROR, [white] * 5)))
        self.assertLess(abs(self.look("mirror.gltf", "bake", "--parallax", "shape") / 5 - 1).max(), 0.06)

    def test_metal_under_a_table_is_as_dim_as_the_diffuse_light(self):
        metal = {"pbrMetallicRoughness": {"roughnessFactor": 0.5}}
        table = ((-1, 0.6, -1), (1, 0.65, 1), matte(0))
        levels.write_json(self.here / "table.gltf", levels.gltf([*levels.room(0, metal, [matte(0, 1)] * 5), table]))
        under = ["--eye", "0,0.5,0.1", "--target", "0,0,0", "--fov", 20, "--size", "8x8", "--samples", 1]
        options = ["--probes", "room.json", "--face-size", 32, "--volume-spacing", 0.5, "--parallax", "none", *under]
        means = []
        for source in ("volume", "probes"):
            self.succeed("render", "table.gltf", *options, "--diffuse", source, "-o", "view.exr")
            means.append(read_picture(self.here / "view.exr").mean())
        side = 1 / math.hypot(1, 0.6)
        open_share = 1 - 4 / math.pi * side * math.atan(side)
        self.assertAlmostEqual(means[0] / means[1], open_share, delta=0.08)  # the samples are up to 0.35 m off centre

    def test_a_bake_is_relit_by_another_sky_and_a_sun(self):
        # A small mirror shows a wall, which has the sky over a black ground before it.
        scene = levels.gltf(
            [
                ((-50, -1, -50), (50, -0.01, 50), matte(0)),
                ((-0.6, -0.01, -0.6), (0.6, 0, 0.6), levels.MIRROR),
                ((-2, 0, -2.2), (2, 8, -2), matte(0.5)),
            ]
        )
        levels.write_json(self.here / "yard.gltf", scene)
        self.succeed("bake", "yard.gltf", "--probes", "room.json", *QUICK, "--sky", "1,1,1", "--relight", "-o", "bake")
        self.succeed("bake", "yard.gltf", "--probes", "room.json", *QUICK, "--sky", "1,1,1", "-o", "plain")
        for file in (self.here / "bake").iterdir():
            self.assertEqual(file.read_bytes(), (self.here / "plain" / file.name).read_bytes())
        scene["extensions"] = {"KHR_lights_punctual": {"lights": [{"type": "directional", "intensity": math.pi}]}}
        scene["scenes"][0]["nodes"].append(len(scene["nodes"]))
        scene["nodes"].append({"extensions": {"KHR_lights_punctual": {"light": 0}}})
        levels.write_json(self.here / "yard.gltf", scene)
        centre = self.look("yard.gltf", "bake", "--sky", "4,0,0", "--relight", "--parallax", "shape")[8, 8]
        for shown, expected in zip(centre, (0.5 * (4 / 2 + 1), 0.5, 0.5)):
            self.assertAlmostEqual(shown / expected, 1, delta=0.1)

    def test_relighting_needs_a_volume(self):
        self.refuse(["bake", "room.gltf", "--relight", "--diffuse", "probes", "-o", "b"], "--diffuse probes", status=2)
        probes = json.loads((self.here / "room.json").read_text())
        for probe in probes["probes"]:
            probe["diffuse"] = False
        levels.write_json(self.here / "specular.json", probes)
        self.refuse(["bake", "room.gltf", "--probes", "specular.json", "--relight", "-o", "b"], "probe with diffuse")
        old = ["render", "room.gltf", "--probes", FIXTURES / "bake", "--relight", "-o", "view.png"]
        self.refuse(old, "bake again with --relight")


if __name__ == "__main__":
    unittest.main()
