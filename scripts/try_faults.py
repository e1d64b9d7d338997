"""Kills the program at every step of a save and of a bake, and fills the disk at each, with strace.

python scripts/try_faults.py target/release/limelight
"""

import json
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path

PROGRAM = str(Path(sys.argv[1]).resolve())
CALLS = ["write", "fsync", "rename", "unlink", "unlinkat", "mkdir", "flock"]
FAULTS = {"killed": ("signal=KILL", CALLS), "disk full": ("error=ENOSPC", [*CALLS[:3], "mkdir"])}
EDITS = [
    {"set": "lights/new", "value": {"candela": 5}},
    {"set": "cameras/main/fov_deg", "value": 50},
    {"set": "curves/new", "value": {"keys": [{"time": 0, "value": 1}]}},
    {"set": "rocks/new", "value": {}},
    {"unset": "bindings/heart"},
    {"unset": "curves/heart"},
]
BAKE = ["--preset", "noon", "--preset", "night", "--quality", "draft", "--device", "cpu"]


def run(*arguments: object) -> str:
    done = subprocess.run(
        [PROGRAM, *map(str, arguments)], capture_output=True, text=True, check=False
    )
    assert done.returncode == 0, done.stderr
    return done.stdout


def broken_runs(start: Path, verb: str, arguments: list[str]) -> Iterator[tuple[str, Path]]:
    """Gives a copy of the project after each run that had a fault at one more call."""
    copy, log = start.with_name("copy"), start.with_name("log")
    for title, (fault, calls) in FAULTS.items():
        for call in calls:
            for number in range(1, 1000):
                shutil.rmtree(copy, ignore_errors=True)
                shutil.copytree(start, copy)
                inject = f"--inject={call}:{fault}:when={number}"
                strace = ["strace", "-f", "-o", str(log), f"--trace={call}", inject]
                command = [*strace, PROGRAM, verb, str(copy), *arguments]
                done = subprocess.run(command, capture_output=True, text=True, check=False)
                if "INJECTED" not in log.read_text() and "SIGKILL" not in log.read_text():
                    break
                causes = ["free some space", "could not be printed"]
                is_explained = done.returncode <= 0 or any(own in done.stderr for own in causes)
                assert is_explained, f"{call} {number}: {done.stderr}"
                yield f"{title} at {call} {number}", copy


def sweep(start: Path, verb: str, arguments: list[str], is_whole: Callable[[Path], bool]) -> None:
    count = 0
    for title, copy in broken_runs(start, verb, arguments):
        assert is_whole(copy), f"{verb}, {title}"
        count += 1
    assert count > 10, "strace injected too few faults"
    print(f"{verb}: whole after each of {count} faults")


def save(folder: Path) -> None:
    start, finished, edits = folder / "start", folder / "finished", folder / "edits.json"
    edits.write_text(json.dumps(EDITS))
    run("new", start, "--sample", "lanterns")
    shutil.copytree(start, finished)
    run("apply", finished, edits)
    states = {run("get", start), run("get", finished)}
    sweep(start, "apply", [str(edits)], lambda copy: run("get", copy) in states)


def bake(folder: Path) -> None:
    start, finished = folder / "unbaked", folder / "baked"
    run("new", start)
    run("set", start, "environment/ground", "false")
    run("set", start, "props/box", '{"position":[8,8,8]}')
    shutil.copytree(start, finished)

    def baked(project: Path) -> dict[Path, bytes]:
        run("bake", project, *BAKE)
        return {own.relative_to(project): own.read_bytes() for own in project.rglob("*.grid")}

    truth = baked(finished)
    assert truth
    sweep(start, "bake", BAKE, lambda copy: baked(copy) == truth)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        save(Path(scratch))
        bake(Path(scratch))
