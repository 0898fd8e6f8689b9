"""Runs inside Blender: builds two levels, exports each as glTF and renders it with Cycles.

blender --background --factory-startup --python levels.py -- FOLDER WIDTH HEIGHT SAMPLES
"""

import sys
from collections.abc import Callable
from pathlib import Path

import bpy
import numpy
from mathutils import Vector

Triple = tuple[float, float, float]

# Blender 3.4's exporter still uses this name, which Debian 12's NumPy has dropped.
numpy.bool = bool


def material(colour: Triple, **inputs: object) -> bpy.types.Material:
    made = bpy.data.materials.new("paint")
    made.use_nodes = True
    sockets = made.node_tree.nodes["Principled BSDF"].inputs
    for name, value in {"Base_Color": (*colour, 1), "Roughness": 0.6, **inputs}.items():
        sockets[name.replace("_", " ")].default_value = value
    return made


def box(low: Triple, high: Triple, paint: bpy.types.Material) -> bpy.types.Object:
    bpy.ops.mesh.primitive_cube_add(size=1, location=(Vector(low) + Vector(high)) / 2)
    bpy.context.object.scale = Vector(high) - Vector(low)
    bpy.context.object.data.materials.append(paint)
    return bpy.context.object


def ball(centre: Triple, radius: float, paint: bpy.types.Material) -> None:
    bpy.ops.mesh.primitive_uv_sphere_add(radius=radius, location=centre)
    bpy.ops.object.shade_smooth()
    bpy.context.object.data.materials.append(paint)


def aim(target: Triple) -> None:
    aimed = bpy.context.object
    aimed.rotation_euler = (Vector(target) - aimed.location).to_track_quat("-Z", "Y").to_euler()


def light(kind: str, energy: float, at: Triple, target: Triple) -> None:
    bpy.ops.object.light_add(type=kind, location=at, radius=0.01)
    bpy.context.object.data.energy = energy
    aim(target)


def furnished_room() -> bpy.types.Material:
    """6 x 5 x 3 m, without its wall at -X. Returns the walls' material."""
    plaster = material((0.6, 0.6, 0.6))
    box((-3.2, -2.7, -0.2), (3.2, 2.7, 0), material((0.35, 0.25, 0.15), Roughness=0.2))
    box((-3.2, -2.7, 3), (3.2, 2.7, 3.2), plaster)
    box((3, -2.5, 0), (3.2, 2.5, 3), plaster)
    box((-3.2, -2.7, 0), (3.2, -2.5, 3), plaster)
    box((-3.2, 2.5, 0), (3.2, 2.7, 3), material((0.15, 0.3, 0.5)))
    box((1, 1, 0), (2, 2, 1.2), material((0.6, 0.1, 0.08)))
    ball((-0.8, 1.2, 0.5), 0.5, material((0.9, 0.9, 0.9), Metallic=1, Roughness=0.05))
    bpy.ops.object.empty_add(type="CUBE", location=(0, 0, 1.5))
    probe = bpy.context.object
    probe.name, probe.scale = "room", (3, 2.5, 1.5)
    probe["specula_probe"], probe["specula_blend_distance"], probe["specula_diffuse"] = "box", 0.25, True
    bpy.ops.object.camera_add(location=(2.2, -2.3, 1.5))
    bpy.context.object.data.lens = 18
    bpy.context.scene.camera = bpy.context.object
    aim((-1, 1.5, 1))
    return plaster


def sunlit() -> None:
    plaster = furnished_room()
    box((-3.2, -2.5, 0), (-3, 2.5, 0.8), plaster)
    box((-3.2, -2.5, 2.5), (-3, 2.5, 3), plaster)
    for near, far in ((-2.5, -1.5), (-0.1, 0.1), (1.5, 2.5)):
        box((-3.2, near, 0.8), (-3, far, 2.5), plaster)
    pane = box((-3.11, -1.5, 0.8), (-3.1, 1.5, 2.5), material((1, 1, 1), Transmission=1, Roughness=0))
    # Cycles finds the sun through glass only by chance, so there only the camera sees the pane.
    pane.visible_shadow = pane.visible_diffuse = pane.visible_glossy = pane.visible_transmission = False
    light("SUN", 5, (-8, -2, 4.5), (0, 0, 0))
    light("POINT", 15, (0.5, 1.5, 2.4), (0, 0, 0))
    light("SPOT", 60, (1.5, 0.5, 2.8), (1.5, 1.5, 0))


def emissive() -> None:
    box((-3.2, -2.5, 0), (-3, 2.5, 3), furnished_room())
    box((-1, -0.5, 2.95), (1, 0.5, 3), material((0, 0, 0), Emission=(1, 0.9, 0.8, 1), Emission_Strength=6))
    box((-3, -1, 1), (-2.95, 1, 2), material((0, 0, 0), Emission=(0.2, 0.6, 1, 1), Emission_Strength=3))


def render(path: Path, width: int, height: int, samples: int) -> None:
    scene = bpy.context.scene
    scene.render.engine, scene.render.filepath = "CYCLES", str(path)
    scene.render.image_settings.file_format = "OPEN_EXR"
    scene.render.resolution_x, scene.render.resolution_y = width, height
    scene.cycles.samples, scene.cycles.use_denoising, scene.cycles.sample_clamp_indirect = samples, False, 0
    scene.cycles.diffuse_bounces = scene.cycles.max_bounces
    bpy.ops.render.render(write_still=True)


def make(build: Callable[[], None], folder: Path, width: int, height: int, samples: int) -> None:
    bpy.ops.wm.read_factory_settings(use_empty=True)
    bpy.context.scene.world = bpy.data.worlds.new("sky")
    bpy.context.scene.world.color = (0.5, 0.5, 0.5)
    build()
    render(folder / f"{build.__name__}.cycles.exr", width, height, samples)
    for suffix, mode in (("", "COMPAT"), (".standard", "SPEC")):
        path = str(folder / f"{build.__name__}{suffix}.glb")
        bpy.ops.export_scene.gltf(
            filepath=path, export_extras=True, export_cameras=True, export_lights=True, convert_lighting_mode=mode
        )


def main() -> None:
    folder, *numbers = sys.argv[sys.argv.index("--") + 1 :]
    for build in (sunlit, emissive):
        make(build, Path(folder), *map(int, numbers))


if __name__ == "__main__":
    main()
