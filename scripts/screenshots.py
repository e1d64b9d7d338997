"""Makes the manual's pictures and the start screen's, or those that are named.

apt-get install imagemagick xdotool xvfb
xvfb-run -s "-screen 0 1600x900x24" python scripts/screenshots.py target/release/limelight
"""

import json
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

PROGRAM = str(Path(sys.argv[1]).resolve())
ROOT = Path(__file__).resolve().parent.parent
IMAGES = ROOT / "docs/images"
SEARCH = (130, 71)


def run(line: str) -> str:
    return subprocess.check_output([PROGRAM, *line.split()], text=True)


def sample(name: str) -> str:
    """Each is made once, so that later pictures have its cache."""
    if not Path(name).exists():
        run(f"new {name} --sample {name}")
    return name


def tabs(*titles: str) -> object:
    return {"tabs": [[{"panel": title} for title in titles], 0]}


def tall(workspace: str, panel: str, left: str = "Outliner") -> dict[str, object]:
    """A layout that gives one panel the window's height."""
    row = [[0.19, tabs(left)], [0.56, tabs("Viewport")], [0.25, tabs(panel, "Inspector")]]
    return {workspace: {"row": row}}


class Window:
    def __init__(self, process: int) -> None:
        self.stat = Path(f"/proc/{process}/stat")
        search = ["xdotool", "search", "--sync", "--onlyvisible", "--pid", str(process)]
        self.id = subprocess.check_output(search, text=True).split()[0]
        self.send("windowfocus", self.id)

    def ticks(self) -> int:
        return sum(map(int, self.stat.read_text().rsplit(")", 1)[1].split()[11:13]))

    def send(self, *arguments: object) -> None:
        """Returns once the editor has come to rest."""
        subprocess.run(["xdotool", *map(str, arguments)], check=True)
        before = -100
        while self.ticks() - before > 6:
            before = self.ticks()
            time.sleep(0.8)

    def click(self, x: int, y: int) -> None:
        self.send("mousemove", "--window", self.id, x, y)
        self.send("click", 1)

    def command(self, words: str) -> None:
        self.send("key", "ctrl+k")
        self.send("type", words)
        self.send("key", "Return")

    def frame(self, name: str) -> None:
        """Selects the first thing that the Outliner finds."""
        self.click(*SEARCH)
        self.send("type", name)
        self.click(SEARCH[0], SEARCH[1] + 55)
        self.send("mousemove", 800, 450, "key", "f")


@contextmanager
def shot(name: str, project: str, layouts: dict[str, object]) -> Iterator[Window]:
    with tempfile.TemporaryDirectory() as home:
        Path(home, "preferences.json").write_text(json.dumps({"layouts": layouts}))
        editor = subprocess.Popen([PROGRAM, project], env={**os.environ, "LIMELIGHT_HOME": home})
        try:
            window = Window(editor.pid)
            yield window
            window.send("mousemove", 1000, 890)
            out = IMAGES / f"{name}.jpg"
            subprocess.run(["import", "-window", window.id, "-quality", "88", out], check=True)
            window.send("key", "ctrl+s")
        finally:
            editor.kill()
            editor.wait()


def montage(name: str, files: list[str], columns: int) -> None:
    layout = ["-tile", f"{columns}x", "-geometry", "+2+2", "-background", "#131416"]
    subprocess.run(["montage", *files, *layout, "-quality", "88", IMAGES / name], check=True)


def lighting() -> None:
    with shot("lighting", sample("city"), {}) as window:
        window.send("mousemove", 800, 450, "key", "n")
        window.frame("E1S1-1.1of2")


def heat_map() -> None:
    run("new dark --sample city")
    run("set dark lamp_rules/street/spacing 70")
    with shot("heat-map", "dark", tall("Lighting", "Night lighting")) as window:
        window.send("mousemove", 800, 450, "key", "t", "u")


def light_grid() -> None:
    run("new baked --sample city")
    view = "--size 796x520 --eye=150,2.2,167 --target=60,8,160"
    run(f"render baked --out before.png {view}")
    run("bake baked --preset noon --quality draft --tiles E1S2,E2S2")
    run(f"render baked --out after.png {view}")
    montage("light-grid.jpg", ["before.png", "after.png"], 2)


def impostors() -> None:
    with shot("impostors", sample("city"), tall("Lighting", "Impostors", "World map")) as window:
        window.click(760, 450)


def course() -> None:
    with shot("course", sample("golf"), {}) as window:
        window.command("Show Terrain")


def rocks() -> None:
    run("new stones --sample golf")
    ground, near = json.loads(run("sample stones height --at 26,226 --at 33,232"))
    crag = f'{{"seed":5,"size":4,"position":[26,{ground},226],"color":[0.16,0.15,0.13]}}'
    run(f"set stones rocks/crag {crag}")
    view = f'{{"position":[33,{near + 2.7},232],"target":[24,{ground + 1},224]}}'
    run(f"set stones cameras/main {view}")
    with shot("rocks", "stones", tall("Course", "Rocks")) as window:
        window.click(1300, 126)


def branches() -> None:
    run("new trees --sample golf")
    run('set trees cameras/main {"position":[52,46,236],"target":[8,52,195]}')
    with shot("branches", "trees", tall("Course", "Branches")):
        pass


def animation() -> None:
    with shot("animation", sample("demo"), {}) as window:
        window.command("Show Effects")
        window.click(1200, 580)


def demo() -> None:
    times = [2.6, 9, 13.5, 16.5, 21.5, 24, 28, 31.5, 36, 44, 50, 57]
    for seconds in times:
        run(f"render {sample('demo')} --out {seconds}.png --size 532x300 --time {seconds}")
    montage("demo.jpg", [f"{seconds}.png" for seconds in times], 3)


def cards() -> None:
    for name, seconds in [("city", 0), ("golf", 0), ("demo", 44)]:
        run(f"render {sample(name)} --out card.png --size 640x360 --time {seconds}")
        (ROOT / f"assets/samples/{name}.png").write_bytes(Path("card.png").read_bytes())


ALL = [lighting, heat_map, light_grid, impostors, course, rocks, branches, animation, demo, cards]

if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        os.chdir(scratch)
        for make in ALL:
            if make.__name__ in sys.argv[2:] or not sys.argv[2:]:
                make()
