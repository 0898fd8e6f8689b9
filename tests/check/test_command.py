"""`place` and `check` as a user runs them."""

import json
import sys
import unittest
from html.parser import HTMLParser
from pathlib import Path

import numpy as np

sys.path.insert(0, str(Path(__file__).parents[1] / "cli"))
import levels
from command import PAINTED_ROOM, CommandTest, read_picture

QUICK = ["--face-size", "64", "--viewpoints", "6", "--size", "48x27", "--diffuse", "probes"]
LANDING_ONLY = ["--parallax", "distance", "--colour-samples", 0]  # which spares compiling the reflection pass
ONE_VIEW = ["--eye=0,1.1,1.5", "--target=0,0,0", "--fov", 10]  # the floor there shows the middle of a wall
HOSTILE = "<script>alert(1)</script>\"'&amp;"
LOW, HIGH = np.array([-2, 0, -2]), np.array([2, 3, 2])


def moved(boxes, offset):
    return [(np.add(low, offset).tolist(), np.add(high, offset).tolist(), material) for low, high, material in boxes]


def leave_room(start, directions):
    exits = (np.where(directions > 0, HIGH, LOW) - start) / directions
    return start + exits.min(1, keepdims=True) * directions, exits.argmin(1)


def share_right_without_parallax(eye, target, capture, tolerance, width=48, height=32):
    """The empty room's score, in closed form."""
    forward = np.subtract(target, eye) / np.linalg.norm(np.subtract(target, eye))
    right = np.cross(forward, (0, 1, 0)) / np.hypot(forward[0], forward[2])
    x, y = np.meshgrid(np.arange(width) + 0.5 - width / 2, height / 2 - np.arange(height) - 0.5)
    across = x.reshape(-1, 1) * right + y.reshape(-1, 1) * np.cross(right, forward)
    rays = forward + across * 2 * np.tan(np.radians(30)) / height
    points, axes = leave_room(np.array(eye), rays)
    floor = (axes == 1) & (rays[:, 1] < 0)
    bounces = rays[floor] * (1, -1, 1)
    errors = leave_room(points[floor], bounces)[0] - leave_room(np.array(capture), bounces)[0]
    return 100 * np.mean(np.linalg.norm(errors, axis=1) < tolerance)


class Page(HTMLParser):
    def __init__(self, path):
        super().__init__()
        self.tags, self.sources, self.text = [], [], ""
        self.feed(path.read_text())

    def handle_starttag(self, tag, attrs):
        self.tags.append(tag)
        self.sources += [value for name, value in attrs if name in ("src", "href")]

    def handle_data(self, data):
        self.text += data


class Place(CommandTest):
    def place(self, *options, scene="room.gltf"):
        self.succeed("place", scene, "-o", "placed.json", *options)
        return json.loads((self.here / "placed.json").read_text())["probes"]

    def test_the_same_input_gives_the_same_file(self):
        self.succeed("place", "room.gltf", "-o", "a.json", env={"OMP_NUM_THREADS": "1"})
        self.succeed("place", "room.gltf", "-o", "b.json", env={"OMP_NUM_THREADS": "3"})
        self.assertEqual((self.here / "a.json").read_bytes(), (self.here / "b.json").read_bytes())

    def test_an_artists_probes_come_from_the_scene_or_a_file(self):
        document = levels.gltf(PAINTED_ROOM + levels.room(4.4, levels.MIRROR, [levels.MATTE] * 5))
        document["scenes"][0]["nodes"].append(len(document["nodes"]))
        node = {"name": "mine", "translation": [0, 1.5, 0], "scale": [2, 1.5, 2], "extras": {"specula_probe": "box"}}
        document["nodes"].append(node)
        levels.write_json(self.here / "two.gltf", document)
        cases = {"scene": ["mine", "auto 1"], "room.json": ["room", "auto 1"], "none": ["auto 1", "auto 2"]}
        for keep, names in cases.items():
            self.assertEqual([probe["name"] for probe in self.place("--keep", keep, scene="two.gltf")], names)

    def test_a_kept_probe_serves_only_the_layers_that_it_lights(self):
        for mask, names in {1: ["hero"], 2: ["hero", "auto 1"]}.items():
            levels.write_probes(self.here / "hero.json", [levels.room_probe(0, name="hero", receive_mask=mask)])
            self.assertEqual([probe["name"] for probe in self.place("--keep", "hero.json")], names)

    def test_a_bakes_probes_can_be_kept_but_its_index_is_not_replaced(self):
        self.bake()
        for keep in ("bake", "bake/probes.json"):
            self.refuse(["place", "room.gltf", "--keep", keep, "-o", "bake/probes.json"], "is an input")
            (kept,) = self.place("--keep", keep, "--max-probes", 1)
            self.assertEqual((kept["name"], "files" in kept), ("room", False))
        self.assertEqual(self.place("--keep", "placed.json", "--max-probes", 1), [kept])

    def test_a_node_excludes_a_volume(self):
        document = levels.gltf(PAINTED_ROOM)
        document["scenes"][0]["nodes"].append(len(document["nodes"]))
        extras = {"specula_exclude": "box"}
        document["nodes"].append({"name": "aisle", "translation": [-1, 0, 0], "scale": [2, 9, 9], "extras": extras})
        levels.write_json(self.here / "aisle.gltf", document)
        placed = self.place(scene="aisle.gltf")
        self.assertGreater(min(probe["capture_position"][0] for probe in placed), 1)
        document["nodes"][-1]["scale"] = [9, 9, 9]
        levels.write_json(self.here / "aisle.gltf", document)
        self.assertIn("specula_exclude", self.succeed("place", "aisle.gltf", "-o", "none.json")[1])
        extras["specula_exclude"] = "cone"
        levels.write_json(self.here / "aisle.gltf", document)
        self.refuse(["place", "aisle.gltf", "-o", "out.json"], "specula_exclude")

    def test_only_a_solid_that_a_probe_captures_is_warned_of(self):
        document = levels.gltf([*PAINTED_ROOM, ((-0.5, 1, -0.5), (0.5, 2, 0.5), levels.MATTE)])
        document["nodes"][-1]["extras"] = {"specula_layers": 2}
        levels.write_json(self.here / "car.gltf", document)
        for mask, warned in {1: False, 3: True}.items():
            levels.write_probes(self.here / "car.json", [levels.room_probe(0, name="car", capture_mask=mask)])
            said = self.succeed("place", "car.gltf", "--keep", "car.json", "--max-probes", 1, "-o", "out.json")[1]
            self.assertEqual('probe "car" captures from inside a solid' in said, warned, said)

    def test_refusals(self):
        levels.write_probes(self.here / "two.json", [levels.room_probe(0)] * 2)
        self.refuse(["place", "room.gltf"], "-o", status=2)
        self.refuse(["place", "room.gltf", "-o", "out.json", "--keep", "two.json", "--max-probes", 1], "--max-probes")
        self.refuse(["place", "absent.gltf", "-o", "out.json"], "absent.gltf")


class Check(CommandTest):
    def check(self, *options, scene="room.gltf", probes="room.json"):
        out, _ = self.succeed("check", scene, "--probes", probes, *QUICK, *LANDING_ONLY, "--json", *options)
        return json.loads(out)

    def test_scores_match_the_closed_form(self):
        view = ["--eye=1,1.6,1.5", "--target=-0.4,0,-0.7", "--size", "48x32", "--tolerance", 1.2]
        result = self.check(*view)
        expected = share_right_without_parallax((1, 1.6, 1.5), (-0.4, 0, -0.7), (0, 1.5, 0), 1.2)
        self.assertTrue(5 < expected < 95, expected)
        self.assertAlmostEqual(result["score"]["none"], expected, delta=0.5)
        self.assertEqual((result["score"]["shape"], result["seen"], result["uncovered"]), (100, 100, 0))
        self.assertGreater(result["score"]["distance"], 99)
        self.assertGreater(result["memory"]["total_bytes"], 6 * 64 * 64 * 8)

    def test_placed_probes_beat_box_projection_in_a_furnished_room_far_away(self):
        furniture = [((-0.3, 0, -0.3), (0.3, 3, 0.3), levels.MATTE), ((1, 0, -2), (2, 0.8, 0), levels.MATTE)]
        levels.write_json(self.here / "far.gltf", levels.gltf(moved(PAINTED_ROOM + furniture, 1e9)))
        result = self.check("--max-probes", 4, "--viewpoints", 24, scene="far.gltf", probes="auto")
        self.assertGreater(result["score"]["distance"], 93)
        self.assertLess(result["score"]["shape"], result["score"]["distance"] - 5)
        self.assertFalse(any(probe["buried"] for probe in result["probes"]))

    def test_uncovered_surface_and_the_minimum_score(self):
        far_room = levels.room(8, levels.MIRROR, [levels.MATTE] * 5)
        levels.write_json(self.here / "two.gltf", levels.gltf(PAINTED_ROOM + far_room))
        options = [*QUICK, *LANDING_ONLY, "--json", "--min-score", 90]
        process = self.start("check", "two.gltf", "--probes", "room.json", *options)
        out, err = process.communicate()
        self.assertEqual(process.returncode, 1)
        self.assertIn("--min-score", err)
        self.assertAlmostEqual(json.loads(out)["uncovered"], 50, delta=8)

    def test_a_buried_probe_gets_nothing_right(self):
        document = levels.gltf(PAINTED_ROOM)
        document["materials"] = [{**material, "doubleSided": True} for material in document["materials"]]
        levels.write_json(self.here / "two_sided.gltf", document)
        levels.write_probes(self.here / "wall.json", [levels.room_probe(0, capture_position=[2.1, 1.5, 0])])
        options = ["--tolerance", 10, *ONE_VIEW, "--parallax", "mesh", "--colour-samples", 8]
        result = self.check(*options, scene="two_sided.gltf", probes="wall.json")
        self.assertEqual((result["colour"]["mirror"], result["colour"]["glossy"]), (0, 0))
        self.assertTrue(result["probes"][0]["buried"])
        self.assertEqual((max(result["score"].values()), result["seen"], result["uncovered"]), (0, 0, 100))

    def test_the_pass_is_scored_and_a_stale_bake_fails_on_colour(self):
        self.bake()
        options = ["--probes", "bake", *QUICK, *ONE_VIEW, "--colour-samples", 3, "--json"]
        fresh = json.loads(self.succeed("check", "room.gltf", *options)[0])
        self.assertEqual(fresh["parallax"], "mesh")
        self.assertGreater(fresh["score"]["mesh"], 99)
        self.assertGreater(min(fresh["colour"]["mirror"], fresh["colour"]["glossy"]), 85, fresh["colour"])
        grey = levels.glow((0.5, 0.5, 0.5))
        levels.write_json(self.here / "repainted.gltf", levels.gltf(levels.room(0, levels.MIRROR, [grey] * 5)))
        stale = json.loads(self.succeed("check", "repainted.gltf", *options, "--parallax", "distance")[0])
        self.assertGreater(stale["score"]["distance"], 95)
        self.assertLess(max(stale["colour"]["mirror"], stale["colour"]["glossy"]), 15, stale["colour"])

    def test_diffuse_error_is_a_share_of_the_brighter_light(self):
        # Open ground that was baked under a sky a quarter as bright.
        ground = ((-4, -1, -4), (4, 0, 4), {"pbrMetallicRoughness": {"metallicFactor": 0}})
        levels.write_json(self.here / "ground.gltf", levels.gltf([ground]))
        coarse = ["--face-size", 32, "--volume-spacing", 1, "--volume-rays", 128]
        self.succeed("bake", "ground.gltf", "--probes", "room.json", *coarse, "--sky", "1,1,1", "-o", "bake")
        options = ["--probes", "bake", "--sky", "4,4,4", *ONE_VIEW, *LANDING_ONLY, "--size", "8x8", "--json"]
        diffuse = json.loads(self.succeed("check", "ground.gltf", *options)[0])["diffuse"]
        self.assertAlmostEqual(diffuse["error"], 75, delta=2)
        self.assertAlmostEqual(diffuse["bias"], -75, delta=2)

    def test_a_probe_kilometres_wide_serves_a_room(self):
        levels.write_probes(self.here / "huge.json", [levels.room_probe(0, size=[80000] * 3)])
        self.assertGreater(self.check(probes="huge.json")["score"]["distance"], 97)

    def test_a_tiny_object_on_a_wide_floor_is_framed_and_reflects_it(self):
        floor = ((-20, -0.1, -20), (20, 0, 20), levels.glow((1, 0, 0)))
        block = ((-0.002, 0, -0.002), (0.002, 0.004, 0.002), levels.MIRROR)
        levels.write_json(self.here / "gem.gltf", levels.gltf([floor, block]))
        options = ["--size", "48x32", "--samples", 1, "--face-size", 32, "--bounces", 1, "--sky", "0,0,1"]
        self.succeed("render", "gem.gltf", *options, "--show", "reflection", "-o", "gem.exr")
        side = read_picture(self.here / "gem.exr")[14:22, 20:24]
        self.assertGreater(side[..., 0].min(), 0.8)
        self.assertLess(side[..., 2].max(), 0.2)

    def test_with_no_probes_every_indoor_reflection_is_wrong(self):
        result = self.check(probes="none")
        self.assertEqual((result["score"]["distance"], result["uncovered"]), (0, 100))
        self.assertEqual(result["memory"]["total_bytes"], 0)

    def test_the_report_names_bad_probes_and_keeps_names_as_text(self):
        document = levels.gltf(PAINTED_ROOM + moved(PAINTED_ROOM, (0, 3.4, 0)))
        document["cameras"] = [{"type": "perspective", "perspective": {"yfov": 1.5, "znear": 0.1}}]
        document["scenes"][0]["nodes"].append(len(document["nodes"]))
        document["nodes"].append({"name": "camera" + HOSTILE, "camera": 0, "translation": [0, 1, 1.5]})
        levels.write_json(self.here / "<b>.gltf", document)
        twins = [levels.room_probe(0, name="probe" + HOSTILE), levels.room_probe(0, name="twin")]
        walled = levels.room_probe(0, name="walled", capture_position=[2.1, 1, 0])
        levels.write_probes(self.here / "bad.json", [*twins, walled])

        options = ["-o", "report.html", "--viewpoints", 0, "--bounces", 1, "--min-score", 90]
        result = self.check(*options, scene="<b>.gltf", probes="bad.json")
        flags = [(probe["buried"], probe["adds_nothing"]) for probe in result["probes"]]
        self.assertEqual(flags, [(False, False), (False, True), (True, True)])
        page = Page(self.here / "report.html")
        self.assertFalse({"script", "b", "link"} & set(page.tags))
        self.assertEqual(page.tags.count("svg"), 2)
        self.assertEqual([source[:22] for source in page.sources], ["data:image/png;base64,"] * 2)
        for text in ("<b>.gltf", "probe" + HOSTILE, "camera" + HOSTILE, "buried in a solid", "--camera=0"):
            self.assertIn(text, page.text)

    def test_refusals(self):
        self.refuse(["check", "room.gltf", "--eye", "0,1,0"], "--target", status=2)
        self.refuse(["check", "room.gltf", "--min-score", 101], "--min-score", status=2)
        self.refuse(["check", "room.gltf", "--json", "-o", "scores.json"], "standard output", status=2)
        self.refuse(["check", "room.gltf", "-o", "absent/report.html"], "absent")


if __name__ == "__main__":
    unittest.main()
