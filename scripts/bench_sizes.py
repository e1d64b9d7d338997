"""Times ten times the usual input against the usual, and how soon input past a limit is refused.

python scripts/bench_sizes.py target/release/limelight
"""

import json
import math
import resource
import struct
import subprocess
import sys
import tempfile
import time
import zlib
from collections.abc import Callable
from pathlib import Path

PROGRAM = str(Path(sys.argv[1]).resolve())
MEMORY_CAP = 2 << 30
# It writes its input into a folder that has a project `p`, and returns the commands to time.
Case = Callable[[Path, int], list[str]]


def geojson(folder: Path, features: list[tuple[dict[str, str], str, object]]) -> list[str]:
    listed = [
        {"type": "Feature", "properties": tags, "geometry": {"type": kind, "coordinates": points}}
        for tags, kind, points in features
    ]
    (folder / "a.geojson").write_text(json.dumps({"type": "FeatureCollection", "features": listed}))
    return ["import p a.geojson --crs local"]


def keys(folder: Path, count: int) -> list[str]:
    (folder / "p/curves").mkdir()
    (folder / "p/curves/a.curve").write_text("".join(f"{key} {key % 7}\n" for key in range(count)))
    return ["sample p curve a --at 5"]


def tiles(folder: Path, count: int) -> list[str]:
    side, road = round(math.sqrt(count)), {"highway": "residential"}
    lines = [[[1, 64 + 128 * row], [128 * side - 1, 64 + 128 * row]] for row in range(side)]
    lines += [[point[::-1] for point in line] for line in lines]
    imported = geojson(folder, [(road, "LineString", line) for line in lines])
    return [*imported, "export p lamps probes --out out"]


def outline(folder: Path, count: int) -> list[str]:
    turns = [math.tau * (point % count) / count for point in range(count + 1)]
    ring = [[200 * math.cos(turn), 60 * math.sin(turn)] for turn in turns]
    imported = geojson(folder, [({"golf": "fairway"}, "Polygon", [ring])])
    return [*imported, "export p masks mow --out out --size 513"]


def triangles(folder: Path, count: int) -> list[str]:
    side = round(math.sqrt(count / 2))
    lines = [f"v {x} {x * z % 3} {z}" for x in range(side) for z in range(side)]
    corners = [x * side + z + 1 for x in range(side - 1) for z in range(side - 1)]
    lines += [f"f {own} {own + 1} {own + side + 1} {own + side}" for own in corners]
    (folder / "a.obj").write_text("\n".join(lines))
    return ["import p a.obj", "check p"]


def instances(folder: Path, count: int) -> list[str]:
    places = [[own % 200 * 9, 0, own // 200 * 9] for own in range(count)]
    records = [{"asset": "a.obj", "position": own} for own in places]
    edits = [{"set": f"instances/{name}", "value": own} for name, own in enumerate(records)]
    (folder / "edits.json").write_text(json.dumps(edits))
    return [triangles(folder, 18)[0], "apply p edits.json", "export p instances --out out"]


def points(folder: Path, count: int) -> list[str]:
    side = round(math.sqrt(count))
    rows = (f"{x / 2} {y / 2} {math.sin(x / 40):.3f}\n" for x in range(side) for y in range(side))
    (folder / "a.xyz").write_text("".join(rows))
    return ["import p a.xyz --crs local"]


def picture(folder: Path, side: int) -> list[str]:
    def chunk(body: bytes) -> bytes:
        return struct.pack(">I", len(body) - 4) + body + struct.pack(">I", zlib.crc32(body))

    header = chunk(b"IHDR" + struct.pack(">IIBBBBB", side, side, 8, 6, 0, 0, 0))
    rest = chunk(b"IDAT" + zlib.compress(bytes(1000))) + chunk(b"IEND")
    (folder / "a.png").write_bytes(b"\x89PNG\r\n\x1a\n" + header + rest)
    return ["import p a.png"]


def file(folder: Path, size: int) -> list[str]:
    with (folder / "a.osm").open("wb") as out:
        out.truncate(size)
    return ["import p a.osm"]


def nested_json(folder: Path, depth: int) -> list[str]:
    (folder / "a.geojson").write_text('{"type":"FeatureCollection","features":' + "[" * depth)
    return ["import p a.geojson --crs local"]


def nested_svg(folder: Path, depth: int) -> list[str]:
    (folder / "a.svg").write_text("<svg>" + "<g>" * depth + "</g>" * depth + "</svg>")
    return ["import p a.svg"]


def raster(folder: Path, side: int) -> list[str]:
    header = f"ncols {side}\nnrows {side}\nxllcorner 0\nyllcorner 0\ncellsize 1\n"
    (folder / "a.asc").write_text(header + "0 " * 100)
    return ["import p a.asc --crs local"]


def cap_memory() -> None:
    resource.setrlimit(resource.RLIMIT_DATA, (MEMORY_CAP, MEMORY_CAP))


def timed(case: Case, size: int, is_capped: bool = False) -> tuple[float, int, str]:
    """Returns the seconds, and the exit code and message of the first command that fails."""
    with tempfile.TemporaryDirectory() as scratch:
        subprocess.run([PROGRAM, "new", "p"], cwd=scratch, check=True, capture_output=True)
        commands, begun = case(Path(scratch), size), time.perf_counter()
        for command in commands:
            done = subprocess.run(
                [PROGRAM, *command.split()],
                cwd=scratch,
                capture_output=True,
                text=True,
                check=False,
                preexec_fn=cap_memory if is_capped else None,
            )
            if done.returncode:
                break
        return time.perf_counter() - begun, done.returncode, done.stderr.strip()


USUAL: list[tuple[Case, int]] = [
    (keys, 50_000),
    (tiles, 100),
    (outline, 2_000),
    (triangles, 100_000),
    (instances, 2_000),
    (points, 400_000),
]
TOO_LARGE: list[tuple[Case, int]] = [
    (file, 600 << 20),
    (nested_json, 1_000_000),
    (nested_svg, 100_000),
    (keys, 1_000_001),
    (tiles, 30_000),
    (tiles, 1_000_000),
    (outline, 100_001),
    (picture, 100_000),
    (raster, 1_000_000),
]

if __name__ == "__main__":
    for case, size in USUAL:
        (usual, code, words), (large, large_code, _) = timed(case, size), timed(case, 10 * size)
        assert code == large_code == 0, words
        print(f"{case.__name__} {size:,}: {usual:.2f} s, and ten times: {large / usual:.1f} times")
    for case, size in TOO_LARGE:
        seconds, code, words = timed(case, size, is_capped=True)
        print(f"{case.__name__} {size:,}: exit {code} in {seconds:.2f} s: {words[:170]}")
        assert code == 1
