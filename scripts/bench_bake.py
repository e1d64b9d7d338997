"""Bakes one tile of a map, and races Embree on its rays and Mitsuba on its result.

    micromamba create -y -p target/embree -c conda-forge embree
    apt-get install libllvm19 && pip install mitsuba numpy
    export DRJIT_LIBLLVM_PATH=/usr/lib/x86_64-linux-gnu/libLLVM.so.19.1
    python scripts/bench_bake.py nyc_west_village.osm.pbf --embree target/embree

Mitsuba is given the same triangles, colours, noon sky and bounces. Its estimator is as like ours as
a path tracer's can be: each path starts along a stratified direction, and serves three faces.
"""

import argparse
import json
import os
import subprocess
import tempfile
import time
from pathlib import Path
from typing import Any

import drjit as dr
import mitsuba as mi
import numpy as np
from numpy.typing import NDArray

Values = NDArray[np.float32]

ROOT = Path(__file__).resolve().parent.parent
REFERENCE_PATHS = 65_536
TRIED_PATHS = [256, 1024, 4096, 16_384]
PATHS_AT_ONCE = 4_096_000


def race_embree(folder: Path, embree: Path, ours: float) -> None:
    program, library = folder / "embree_rays", embree.resolve() / "lib"
    source = ROOT / "scripts" / "embree_rays.c"
    flags = [f"-I{embree}/include", f"-L{library}", f"-Wl,-rpath,{library}", "-lembree4", "-lm"]
    subprocess.run([os.environ.get("CC", "cc"), "-O2", source, "-o", program, *flags], check=True)
    printed = subprocess.check_output([program, folder / "triangles.f32", folder / "rays.f32"])
    theirs, agreed = map(float, printed.split())
    print(
        f"Embree: {theirs / 1e6:.1f} million rays a second, so ours is {ours / theirs:.1f} times "
        f"as fast; {agreed:.2%} of the hits agree"
    )


def read(path: Path, *shape: int) -> Values:
    return np.fromfile(path, dtype=np.float32).reshape(-1, *shape)


def sky_picture(sky: dict[str, Any], to_sun: list[float]) -> Values:
    """As `Sky::luminance`, in Mitsuba's layout of latitude and longitude."""
    down, around = np.meshgrid(
        np.linspace(0, np.pi, 257), (np.arange(512) + 0.5) / 512 * 2 * np.pi, indexing="ij"
    )
    ways = np.stack(
        [np.sin(around) * np.sin(down), np.cos(down), -np.cos(around) * np.sin(down)], axis=-1
    )
    low = 1 - ways[..., 1:2].clip(0, 1)
    halo = (ways @ np.array(to_sun)).clip(0, 1)[..., None] ** 8
    zenith, horizon, sun = (np.array(sky[name]) for name in ["zenith", "horizon", "sun_lux"])
    gradient = zenith + (horizon - zenith) * (0.52 + 0.48 * low**4)
    return np.asarray(gradient + sun * 0.05 * halo * low, np.float32)


def load_scene(folder: Path, facts: dict[str, Any]) -> Any:
    corners, colors = read(folder / "triangles.f32", 3), read(folder / "colors.f32", 3)
    properties = mi.Properties()
    properties["bsdf"] = mi.load_dict(
        {"type": "diffuse", "reflectance": {"type": "mesh_attribute", "name": "face_color"}}
    )
    mesh = mi.Mesh("city", len(corners), len(colors), props=properties)
    parameters = mi.traverse(mesh)
    parameters["vertex_positions"] = mi.Float(corners.ravel())
    parameters["faces"] = mi.UInt32(np.arange(len(corners), dtype=np.uint32))
    parameters.update()
    mesh.add_attribute("face_color", 3, colors.ravel())
    sun = {
        "type": "directional",
        "direction": [-part for part in facts["to_sun"]],
        "irradiance": {"type": "rgb", "value": facts["sky"]["sun_lux"]},
    }
    sky = {"type": "envmap", "bitmap": mi.Bitmap(sky_picture(facts["sky"], facts["to_sun"]))}
    return mi.load_dict({"type": "scene", "city": mesh, "sun": sun, "sky": sky})


def irradiance(scene: Any, bounces: int, points: Values, paths: int, seed: int) -> Values:
    integrator = mi.load_dict({"type": "path", "max_depth": bounces + 1})
    side, step, sums = round(paths**0.5), PATHS_AT_ONCE // paths, []
    for first in range(0, len(points), step):
        some = points[first : first + step]
        sampler = mi.load_dict({"type": "independent"})
        sampler.seed(seed * 1_000_003 + first, len(some) * paths)
        index = dr.arange(mi.UInt32, len(some) * paths)
        cell = mi.Point2f(mi.Float(index % side), mi.Float(index % paths // side))
        way = mi.warp.square_to_uniform_sphere((cell + sampler.next_2d()) / side)
        origin = dr.gather(mi.Point3f, mi.Float(some.ravel()), index // paths)
        light = integrator.sample(scene, sampler, mi.RayDifferential3f(mi.Ray3f(origin, way)))[0]
        dr.eval(light, way)
        weights = [dr.maximum(sign * way[axis], 0) for axis in range(3) for sign in [1, -1]]
        faces = [dr.block_sum(light[part] * own, paths) for own in weights for part in range(3)]
        sums.append(np.stack([np.array(own) for own in faces], axis=-1))
    return np.asarray(np.concatenate(sums).reshape(-1, 6, 3) * 4 * np.pi / paths, np.float32)


def error(values: Values, truth: Values) -> float:
    """The mean, over samples and faces, of the difference as a share of the true colour."""
    floor = 0.01 * truth.sum(axis=-1).mean()
    return float((np.abs(values - truth).sum(axis=-1) / (truth.sum(axis=-1) + floor)).mean())


def race_mitsuba(folder: Path, facts: dict[str, Any]) -> None:
    mi.set_variant("llvm_ad_rgb")
    dr.set_thread_count(facts["threads"])
    scene, samples = load_scene(folder, facts), read(folder / "samples.f32", 7, 3)
    points, bounces = samples[:, 0], facts["bounces"]
    truth = irradiance(scene, bounces, points, REFERENCE_PATHS, 1)
    ours, errors, rates = error(samples[:, 1:], truth), [], []
    for paths in TRIED_PATHS:
        # The first run compiles the kernels.
        irradiance(scene, bounces, points[: PATHS_AT_ONCE // paths], paths, 2)
        begun = time.perf_counter()
        errors.append(error(irradiance(scene, bounces, points, paths, 3), truth))
        rates.append(len(points) * paths / (time.perf_counter() - begun))
        print(f"Mitsuba, {paths} paths: error {errors[-1]:.2%}, {rates[-1] / 1e6:.2f} M a second")
    equal = float(np.exp(np.interp(-np.log(ours), -np.log(errors), np.log(TRIED_PATHS))))
    theirs_s = equal * facts["samples"] / max(rates)
    print(
        f"Our error is {ours:.2%} and our bias {samples[:, 1:].sum() / truth.sum() - 1:+.2%}, in "
        f"{facts['bake_s']:.2f} s. Mitsuba needs {equal:.0f} paths for that error, and so "
        f"{theirs_s:.0f} s for {facts['samples']} samples: {theirs_s / facts['bake_s']:.0f} times "
        "as long"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("map", type=Path)
    parser.add_argument("--tile", default="dearest", help="such as E1N1")
    parser.add_argument(
        "--embree", type=Path, required=True, help="a folder with include/ and lib/"
    )
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        bench = ["cargo", "bench", "--quiet", "-p", "limelight-app", "--bench", "bake", "--"]
        subprocess.run(
            [*bench, arguments.map.resolve(), arguments.tile, name], cwd=ROOT, check=True
        )
        facts = json.loads((Path(name) / "facts.json").read_text())
        race_embree(Path(name), arguments.embree, facts["rays_per_s"])
        race_mitsuba(Path(name), facts)


if __name__ == "__main__":
    main()
