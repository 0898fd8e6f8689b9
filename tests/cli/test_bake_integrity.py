"""A bake proves that its files belong together, and says when it no longer fits its scene."""

import hashlib
import json
import shutil
import unittest

import levels
from command import BLUE, FIXTURES, PAINTED_ROOM, SMALL, VIEW, CommandTest

RENDER = ["render", "room.gltf", "--probes", "bake", *SMALL, *VIEW, "--parallax", "none", "-o", "view.exr"]


class Checksums(CommandTest):
    def bake_two(self, *options, **more):
        levels.write_probes(self.here / "room.json", [levels.room_probe(x, name="room") for x in (0, 1)])
        self.bake(*options, **more)

    def swap(self, part):
        first, second = sorted((self.here / "bake").glob(f"*.{part}.*"))
        contents = first.read_bytes()
        first.write_bytes(second.read_bytes())
        second.write_bytes(contents)

    def refuse_bake(self, *words):
        self.refuse(["info", "bake"], *words)
        self.refuse(RENDER, *words)

    def test_two_probes_files_swapped_in_every_format(self):
        for container in ("ktx2", "dds", "exr"):
            with self.subTest(container):
                self.bake_two("--format", container)
                self.swap("distance")
                self.refuse_bake(f"room.distance.{container}", "another probe")

    def test_one_changed_texel(self):
        self.bake()
        path = self.here / "bake/000-room.irradiance.ktx2"
        contents = path.read_bytes()
        path.write_bytes(contents[:-8] + bytes(8))  # one black texel
        self.refuse_bake(path.name, "checksum")

    def test_an_index_of_version_1_still_shows_parts_of_different_probes(self):
        self.bake_two()
        probes = json.loads((self.here / "bake/probes.json").read_text())["probes"]
        levels.write_probes(self.here / "bake/probes.json", [{**probe, "sha256": {}} for probe in probes])
        self.succeed("info", "bake")
        self.swap("distance")
        self.refuse_bake("room.distance.ktx2", "another probe")

    def test_version_2_loads_and_its_checksums_are_sha256(self):
        shutil.copytree(FIXTURES / "bake_2", self.here / "bake")
        index = json.loads((self.here / "bake/probes.json").read_text())
        probe = index["probes"][0]
        for part, name in probe["files"].items():
            contents = (self.here / "bake" / name).read_bytes()
            self.assertEqual(hashlib.sha256(contents).hexdigest(), probe["sha256"][part])
        self.assertEqual(self.succeed(*RENDER)[1], "")
        del probe["sha256"]["bounds"]
        levels.write_json(self.here / "bake/probes.json", index)
        self.refuse_bake("checksum")

    def test_the_exit_status_is_0_once_the_new_bake_is_in_place(self):
        with open("/dev/full", "w") as full:
            _, warnings = self.bake(stdout=full)
        self.assertIn("warning: standard output", warnings)
        self.succeed("info", "bake")


class Staleness(CommandTest):
    def warnings(self, level, *options):
        levels.write_json(self.here / "room.gltf", level)
        return self.succeed(*RENDER, *options)[1]

    def test_warns_of_the_sky_the_lights_and_the_static_geometry_alone(self):
        self.bake("--sky", "1,2,3")
        same_sky = ["--sky", "1,2,3"]
        self.assertRegex(self.warnings(levels.gltf(PAINTED_ROOM)), "baked with another sky,.*or use --relight")
        self.assertIn("baked with another sky,", self.warnings(levels.gltf(PAINTED_ROOM), "--sky", "1,2,3.2"))

        repainted = [(low, high, levels.glow(BLUE)) for low, high, _ in reversed(PAINTED_ROOM)]
        level = levels.gltf([*repainted, ((0, 0, 0), (0.1, 0.1, 0.1), levels.MATTE)])
        level["nodes"][-1]["extras"] = {"specula_dynamic": True}
        self.assertEqual(self.warnings(level, *same_sky), "")

        level["nodes"][0]["translation"][1] += 0.01
        self.assertIn("baked with other static geometry,", self.warnings(level, *same_sky))

        level["extensions"] = {"KHR_lights_punctual": {"lights": [{"type": "point"}]}}
        level["nodes"].append({"translation": [0, 2, 0], "extensions": {"KHR_lights_punctual": {"light": 0}}})
        level["scenes"][0]["nodes"].append(len(level["nodes"]) - 1)
        self.assertIn("another sky, other lights and other static geometry,", self.warnings(level))

    def test_a_sky_is_known_by_its_light_and_not_by_its_file(self):
        header, bright, dim = b"#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y 2 +X 4\n", b"\x80\x80\x80\x83", b"\x80" * 4
        (self.here / "sky.hdr").write_bytes(header + bright + dim * 7)
        (self.here / "turned.hdr").write_bytes(header + dim + bright + dim * 6)
        shutil.copy(self.here / "sky.hdr", self.here / "copy.hdr")
        self.bake("--sky", "sky.hdr")
        self.assertEqual(self.succeed(*RENDER, "--sky", "copy.hdr")[1], "")
        self.assertIn("another sky", self.succeed(*RENDER, "--sky", "turned.hdr")[1])


if __name__ == "__main__":
    unittest.main()
