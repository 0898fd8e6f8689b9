"""Drives the viewer on a virtual display, as a person would."""

import json
import math
import os
import queue
import re
import subprocess
import threading
import time
import unittest

import levels
from command import SMALL, CommandTest, read_picture

PATIENCE = 120  # seconds; only a failing test waits this long
LOOK = ["--eye", "0,1.5,1.5", "--target", "0,1.5,-2", "--fov", "90", "--size", "96x64", "--exposure", "0"]


class ViewerTest(CommandTest):
    @classmethod
    def setUpClass(cls):
        command = ["Xvfb", "-displayfd", "1", "-screen", "0", "320x240x24", "-nolisten", "tcp", "-noreset"]
        server = cls.enterClassContext(subprocess.Popen(command, stdout=subprocess.PIPE, text=True))
        cls.addClassCleanup(server.terminate)
        cls.display = {"DISPLAY": ":" + server.stdout.readline().strip()}

    def xdotool(self, *arguments):
        command = ["xdotool", *map(str, arguments)]
        return subprocess.check_output(command, text=True, env={**os.environ, **self.display}, timeout=PATIENCE).strip()

    def open(self, *arguments):
        self.viewer = self.enterContext(self.start("view", *SMALL, *arguments, env=self.display))
        self.addCleanup(self.viewer.kill)
        self.lines = queue.Queue()
        threading.Thread(target=self.listen, daemon=True).start()
        self.hear("H lists the keys")
        self.window = self.xdotool("search", "--sync", "--onlyvisible", "--name", "^Specula")
        self.xdotool("mousemove", "--window", self.window, 48, 32, "windowfocus", "--sync", self.window)

    def listen(self):
        for line in self.viewer.stderr:
            self.lines.put(line)
        self.lines.put("")

    def hear(self, words):
        heard = []
        while line := self.lines.get(timeout=PATIENCE):
            if words in line:
                return line
            heard.append(line)
        self.fail(f"the viewer ended without saying {words!r}: {heard}")

    def press(self, keys, words):
        self.xdotool("key", *keys.split())
        return self.hear(words)

    def await_title(self, pattern):
        deadline = time.monotonic() + PATIENCE
        while not re.search(pattern, title := self.xdotool("getwindowname", self.window)):
            self.assertLess(time.monotonic(), deadline, title)
            time.sleep(0.1)

    def screenshot(self):
        return read_picture(self.here / self.press("F12", "wrote").split()[-1])

    def save(self, name="room.json"):
        self.press("ctrl+s", "saved")
        return json.loads((self.here / name).read_text())["probes"]

    def quit(self):
        self.xdotool("key", "Escape")
        self.assertEqual(self.viewer.wait(PATIENCE), 0, list(self.lines.queue))

    def test_a_morph_plays(self):
        """The morph carries a white box from behind the eye to just before it, where it stays for a day."""
        document = levels.gltf([((-1, 0.5, 9), (1, 2.5, 10), levels.glow((1, 1, 1)))])
        times = levels.add_floats(document, "SCALAR", [0, 0.1, 86400])
        weights = levels.add_floats(document, "SCALAR", [0, 1, 1])
        offsets = levels.add_floats(document, "VEC3", [0, 0, -10] * 36)
        document["meshes"][0]["primitives"][0]["targets"] = [{"POSITION": offsets}]
        channel = {"sampler": 0, "target": {"node": 0, "path": "weights"}}
        document["animations"] = [{"channels": [channel], "samplers": [{"input": times, "output": weights}]}]
        levels.write_json(self.here / "morph.gltf", document)
        self.open("morph.gltf", *LOOK, "--probes", "none", "--sky", "none")
        deadline = time.monotonic() + PATIENCE
        while self.screenshot()[32, 48].min() < 0.8:
            self.assertLess(time.monotonic(), deadline)
        self.quit()

    def test_dragging_the_sun(self):
        """The sun shines on the wall ahead, until it is dragged half a turn."""
        document = levels.gltf([((-2, 0, -2.2), (2, 3, -2), levels.MATTE)])
        document["extensions"] = {"KHR_lights_punctual": {"lights": [{"type": "directional", "intensity": 5}]}}
        document["nodes"].append({"extensions": {"KHR_lights_punctual": {"light": 0}}})
        document["scenes"][0]["nodes"].append(1)
        levels.write_json(self.here / "wall.gltf", document)
        self.open("wall.gltf", "--probes", "room.json", *LOOK, "--sky", "none")
        self.await_title("0 of 1 probes stale")
        self.assertGreater(self.screenshot()[32, 32].min(), 0.5)
        for _ in range(4):
            self.xdotool("mousemove", "--window", self.window, 2, 32, "keydown", "ctrl", "mousedown", 3)
            self.xdotool("mousemove_relative", 196, 0)
            self.assertNotIn("--relight", self.hear("moving the sun"), "these probes are live")
            self.xdotool("mouseup", 3, "keyup", "ctrl")
        self.assertLess(self.screenshot()[32, 32].max(), 0.1)
        self.quit()

    def test_looking(self):
        self.open("room.gltf", "--probes", "room.json", *LOOK)
        self.await_title(r"room.gltf \| [\d.]+ ms \| 0 of 1 probes stale")
        ball = self.screenshot()[32, 48]
        self.assertGreater(min(ball[:2]), ball[2] + 0.3, "the ball shows the yellow wall behind the camera")
        self.xdotool("key", "g")
        traced = self.screenshot()
        self.assertEqual([traced[32, x].argmax() for x in (2, 48, 93)], [0, 2, 1])
        self.assertEqual(traced[60, 48].argmax(), 2, "the floor shows the blue wall")
        self.press("p", "parallax: none")
        flat = self.screenshot()
        self.assertGreater(abs(flat - traced)[48:].max(), 0.3)
        self.assertLess(abs(flat - traced)[:40].max(), 0.01)
        self.press("o", "reflections: on")
        self.press("r", "capturing 1 probes again")
        self.press("h", "add a probe at the camera")
        self.xdotool("mousedown", 3, "mousemove_relative", 200, 0, "mouseup", 3)
        self.xdotool("mousemove", "--window", self.window, 48, 32, "windowsize", "--sync", self.window, 120, 70)
        turned = self.screenshot()
        self.assertEqual(turned.shape, (70, 120, 3))
        self.assertEqual(turned[35, 60].argmax(), 1, "the camera has turned to the green wall")
        self.press("v", "view: reflection")
        self.assertLess(self.screenshot()[35, 60].max(), 0.01, "an unlit wall reflects nothing")
        self.quit()

    def test_editing(self):
        self.open("room.gltf", "--probes", "room.json", *LOOK)
        self.xdotool("click", 1)
        self.hear('probe "room"')
        self.press("Right Right shift+Up ctrl+Page_Up", "4 x 3.1 x 4 at 0.20, 1.50, -1.00")
        self.xdotool("key", "shift+comma", "w")
        self.screenshot()  # a frame has passed, so the camera has moved
        self.press("n b", "probe 1: sphere")
        self.await_title(r"\(unsaved\).* 0 of 2 probes stale")
        self.press("Escape", "unsaved changes")
        room, added = self.save()
        self.assertEqual((room["name"], room["position"], room["size"]), ("room", [0.2, 1.5, -1], [4, 3.1, 4]))
        self.assertAlmostEqual(room["rotation"][1], math.sin(math.radians(7.5)))
        self.assertEqual((added["shape"], added["position"][:2]), ("sphere", [0, 1.5]))
        self.assertLess(added["position"][2], 1.5)
        self.press("shift+Tab Delete", "no probe is selected")
        self.assertEqual(self.save(), [added])
        self.xdotool("key", "ctrl+z")
        self.assertEqual(self.save(), [room, added])

        levels.write_probes(self.here / "room.json", [room, added, levels.room_probe(1, update="on_request")])
        self.hear("reloaded 3 probes")
        self.await_title(" 0 of 3 probes stale")
        levels.write_probes(self.here / "room.json", [levels.room_probe(0, prioirty=1)])
        self.assertIn("keeping the last good probes", self.hear("prioirty"))
        self.press("ctrl+s", "save again to replace")
        self.assertIn("prioirty", (self.here / "room.json").read_text())
        self.assertEqual(len(self.save()), 3)
        self.quit()

    def test_a_capture_position_that_enters_a_wall_gets_a_warning(self):
        self.open("room.gltf", "--probes", "room.json", *LOOK)
        self.assertNotIn("warning", self.press("Tab shift+Right Left shift+Right", "at 1.90"))
        self.assertIn('probe "room" captures from inside a solid', self.press("Right Right", "at 2.10"))
        self.assertNotIn("warning", self.press("Left Left", "at 1.90"))
        levels.write_probes(self.here / "room.json", [levels.room_probe(-2.1, name="lost")])
        self.assertIn('probe "lost" captures from inside a solid', self.hear("reloaded"))
        self.quit()

    def test_a_bake_is_edited_into_a_file_beside_the_scene(self):
        self.bake()
        index = (self.here / "bake/probes.json").read_text()
        (self.here / "room.probes.json").write_text("precious")
        self.open("room.gltf", "--probes", "bake", *LOOK)
        self.press("Tab Left", "at -0.10")
        self.await_title(r"\(unsaved\).* 0 of 1 probes stale")
        self.press("ctrl+s", "save again to replace")
        self.assertEqual((self.here / "room.probes.json").read_text(), "precious")
        self.assertNotIn("files", self.save("room.probes.json")[0])
        self.assertEqual((self.here / "bake/probes.json").read_text(), index)
        self.quit()

    def test_the_demo_moves_until_paused(self):
        self.open("--size", "96x64", "--exposure", "0")
        self.await_title(r"demo .* [1-9] of \d probes stale")
        self.xdotool("key", "space")
        self.await_title(r" 0 of \d probes stale")
        self.quit()

    def test_no_display(self):
        self.refuse(["view", "room.gltf"], "needs a display", env={"DISPLAY": "", "WAYLAND_DISPLAY": ""})


if __name__ == "__main__":
    unittest.main()
