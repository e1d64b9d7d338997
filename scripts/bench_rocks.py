"""Times a rock's levels and maps against the same work in Blender, and looks for seams there.

pip install bpy
python scripts/bench_rocks.py target/release/limelight
"""

import re
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import Any

import bpy
import numpy as np
from mathutils import Vector
from numpy.typing import NDArray

MAP_SIDE = 1024
OCCLUSION_SAMPLES = 16
PICTURE_SIDE = 700
PADDING = 1 / 128
VIEWS = [(1, 1, 1), (-1, -1, 1), (1, -1, -0.3), (-1, 1, -0.3)]
CONTEXT: Any = bpy.context
DATA: Any = bpy.data
OPS: Any = bpy.ops


def node(tree: Any, kind: str, inputs: dict[Any, Any], **settings: object) -> Any:
    """Returns its outputs. An input is a value, or another node's output."""
    made = tree.nodes.new(kind)
    for name, setting in settings.items():
        setattr(made, name, setting)
    for key, value in inputs.items():
        if isinstance(value, bpy.types.NodeSocket):
            tree.links.new(value, made.inputs[key])
        else:
            made.inputs[key].default_value = value
    return made.outputs


def displaced(cells: int) -> Any:
    """The same layers in geometry nodes, which use every core."""
    tree = DATA.node_groups.new("Rock", "GeometryNodeTree")
    tree.interface.new_socket("Geometry", in_out="OUTPUT", socket_type="NodeSocketGeometry")
    cube = node(tree, "GeometryNodeMeshCube", {f"Vertices {axis}": cells + 1 for axis in "XYZ"})
    place = node(tree, "GeometryNodeInputPosition", {})[0]
    way = node(tree, "ShaderNodeVectorMath", {0: place}, operation="NORMALIZE")[0]

    def perlin(scale: float, octaves: int) -> Any:
        inputs = {"Vector": way, "Scale": scale, "Detail": octaves - 1}
        return node(tree, "ShaderNodeTexNoise", inputs)

    def worley(point: Any, scale: float, feature: str = "F1") -> Any:
        inputs = {"Vector": point, "Scale": scale}
        return node(tree, "ShaderNodeTexVoronoi", inputs, feature=feature)[0]

    def clamped(value: Any, low: float, high: float) -> Any:
        return node(tree, "ShaderNodeMapRange", {0: value, 1: low, 2: high})[0]

    warp = {0: perlin(2.2, 2)["Color"], 1: (0.2, 0.2, 0.2), 2: way}
    warped = node(tree, "ShaderNodeVectorMath", warp, operation="MULTIPLY_ADD")[0]
    radius: Any = 0.6
    for layer, strength in [
        (worley(way, 1.2), 0.3),
        (perlin(0.8, 2)[0], 0.1),
        (worley(way, 2), 0.07),
        (worley(way, 6.2), 0.017),
        (clamped(perlin(2.5, 2)[0], 0.45, 0.55), 0.03),
        (perlin(2, 1)[0], 0.06),
        (perlin(11, 3)[0], 0.015),
        (clamped(worley(warped, 1.1, "DISTANCE_TO_EDGE"), 0, 0.025), 0.035),
    ]:
        inputs = {0: layer, 1: strength, 2: radius}
        radius = node(tree, "ShaderNodeMath", inputs, operation="MULTIPLY_ADD")[0]
    point = node(tree, "ShaderNodeVectorMath", {0: way, "Scale": radius}, operation="SCALE")[0]
    mesh = node(tree, "GeometryNodeSetPosition", {0: cube[0], "Position": point})[0]
    uvs = {0: mesh, "Name": "UVMap", "Value": cube["UV Map"]}
    mesh = node(tree, "GeometryNodeStoreNamedAttribute", uvs, data_type="FLOAT2", domain="CORNER")
    node(tree, "NodeGroupOutput", {0: node(tree, "GeometryNodeSetShadeSmooth", {0: mesh[0]})[0]})
    OPS.mesh.primitive_plane_add()
    CONTEXT.object.modifiers.new("Rock", "NODES").node_group = tree
    OPS.object.modifier_apply(modifier="Rock")
    CONTEXT.object.data.materials.clear()
    return CONTEXT.object


def blender_seconds() -> float:
    OPS.wm.read_factory_settings(use_empty=True)
    CONTEXT.scene.render.engine = "CYCLES"
    stone, target = DATA.materials.new("Stone"), DATA.materials.new("Target")
    picture = DATA.images.new("Stone", 512, 512)
    picture.generated_type = "COLOR_GRID"
    tree = stone.node_tree
    box = {"image": picture, "projection": "BOX", "projection_blend": 0.4, "extension": "MIRROR"}
    place = node(tree, "ShaderNodeTexCoord", {})["Object"]
    color = node(tree, "ShaderNodeTexImage", {0: place}, **box)[0]
    tree.links.new(color, tree.nodes["Principled BSDF"].inputs["Base Color"])

    start = time.perf_counter()
    levels = [displaced(256 >> level) for level in range(7)]
    steps = [f"levels {time.perf_counter() - start:.2f} s"]
    for number, level in enumerate(levels):
        level.data.materials.append(target if number == 2 else stone)
        level.hide_render = number not in (0, 2)
        level.select_set(not level.hide_render)
    CONTEXT.view_layer.objects.active = levels[2]
    for kind, samples in [("NORMAL", 1), ("DIFFUSE", 1), ("AO", OCCLUSION_SAMPLES)]:
        begun, image = time.perf_counter(), DATA.images.new(kind, MAP_SIDE, MAP_SIDE)
        texture = node(target.node_tree, "ShaderNodeTexImage", {}, image=image)[0].node
        texture.select, target.node_tree.nodes.active = True, texture
        CONTEXT.scene.cycles.samples = samples
        only_color = {"pass_filter": {"COLOR"}} if kind == "DIFFUSE" else {}
        OPS.object.bake(
            type=kind, use_selected_to_active=True, cage_extrusion=0.04, margin=8, **only_color
        )
        steps.append(f"{kind.lower()} {time.perf_counter() - begun:.2f} s")
        assert np.std(np.array(image.pixels[:])[::4]) > 0.005, f"{kind} came out blank"
    seconds = time.perf_counter() - start
    print(f"Blender {bpy.app.version_string}: {', '.join(steps)}")
    return seconds


def picture(shown: str, of_uvs: bool, file: Path) -> NDArray[np.float64]:
    """Each pixel's shading normal or UV as Cycles has it, and its alpha."""
    for own in DATA.objects:
        own.hide_render = own.type == "MESH" and own.name != shown
    tree = DATA.objects[shown].data.materials[0].node_tree
    mapped = [own.outputs[0] for own in tree.nodes if own.type == "NORMAL_MAP"]
    value = mapped[0] if mapped else node(tree, "ShaderNodeNewGeometry", {})["Normal"]
    value = node(tree, "ShaderNodeTexCoord", {})["UV"] if of_uvs else value
    raised = node(tree, "ShaderNodeVectorMath", {0: value, 1: (1, 1, 1)}, operation="ADD")[0]
    output = next(own for own in tree.nodes if own.type == "OUTPUT_MATERIAL")
    tree.links.new(node(tree, "ShaderNodeEmission", {0: raised})[0], output.inputs["Surface"])
    CONTEXT.scene.render.filepath = str(file)
    OPS.render.render(write_still=True)
    pixels = np.array(DATA.images.load(str(file)).pixels[:]).reshape(-1, 4)
    return np.asarray(pixels - (1, 1, 1, 0), dtype=np.float64)


def check_seams(model: Path) -> None:
    OPS.wm.read_factory_settings(use_empty=True)
    OPS.import_scene.gltf(filepath=str(model))
    OPS.object.camera_add()
    scene, camera = CONTEXT.scene, CONTEXT.object
    camera.data.type, camera.data.ortho_scale, scene.camera = "ORTHO", 2.6, camera
    scene.render.engine, scene.render.film_transparent = "CYCLES", True
    scene.cycles.samples, scene.cycles.use_denoising, scene.cycles.filter_width = 1, False, 0.01
    scene.render.resolution_x = scene.render.resolution_y = PICTURE_SIDE
    scene.render.image_settings.file_format = "OPEN_EXR"
    seams: list[float] = []
    others: list[float] = []
    for view in map(Vector, VIEWS):
        camera.location = view * 5 + Vector((0, 0, 0.6))
        camera.rotation_euler = view.to_track_quat("Z", "Y").to_euler()
        fine, game, uvs = (
            picture(shown, of_uvs, model.with_name("view.exr"))
            for shown, of_uvs in [("LOD0", False), ("LOD2", False), ("LOD2", True)]
        )
        angles = np.degrees(np.arccos(np.clip((fine * game)[:, :3].sum(axis=1), -1, 1)))
        islands = uvs[:, :2] * (3, 2)
        from_edge = (np.abs(islands - islands.round()) / (3, 2)).min(axis=1) - PADDING
        is_seen, is_seam = fine[:, 3] * game[:, 3] > 0.99, from_edge < 2 / MAP_SIDE
        seams.extend(angles[is_seen & is_seam])
        others.extend(angles[is_seen & ~is_seam])
    at_seams, elsewhere = np.mean(seams), np.mean(others)
    print(f"LOD2 with its map against LOD0 in Cycles: {at_seams:.2f} degrees within two texels")
    print(f"of a seam ({len(seams)} pixels), and {elsewhere:.2f} elsewhere ({len(others)})")
    assert elsewhere < 5 and at_seams < elsewhere + 1


def main(folder: Path) -> None:
    project, out = str(folder / "rock"), folder / "out"
    subprocess.run([sys.argv[1], "new", project], check=True)
    subprocess.run([sys.argv[1], "set", project, "rocks/rock", '{"seed":7}'], check=True)
    start = time.perf_counter()
    subprocess.run([sys.argv[1], "export", project, "rocks", "--out", str(out)], check=True)
    exported = time.perf_counter() - start
    bench = sys.argv[2:] or ["cargo", "bench", "--quiet", "-p", "limelight-app", "--bench", "rocks"]
    printed = subprocess.run(bench, check=True, stdout=subprocess.PIPE, encoding="utf-8").stdout
    ours = float(re.findall(r"maps +([0-9.]+) ms", printed)[0]) / 1000
    theirs = blender_seconds()
    print(f"{printed}Blender takes {theirs:.1f} s, which is {theirs / ours:.0f} times as long,")
    print(f"or {theirs / exported:.0f} times the {exported:.2f} s of `export`, files included")
    check_seams(out / "rocks/rock.glb")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as temporary:
        main(Path(temporary))
