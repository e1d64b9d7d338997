"""Lists the licences of what is built into the program, on any platform.

python scripts/licences.py > docs/licences.md
python scripts/licences.py --full     # with their texts, for an archive
"""

import json
import re
import subprocess
import sys
from collections import defaultdict
from pathlib import Path
from typing import Any

ROOT = Path(__file__).parent.parent
PREFACE = """# Licences

Limelight is under the [MIT](../LICENSE-MIT) or the [Apache-2.0](../LICENSE-APACHE) licence, as you
choose. `scripts/licences.py` writes this page. An archive has the texts, in `THIRD-PARTY.txt`.

| Font | Licence |
| --- | --- |
| Inter, with tabular figures as the default and no private-use glyphs | OFL-1.1 |
| Material Symbols, from the crate `egui_material_icons` | Apache-2.0 |

These crates are built in, on one platform or another. Their sources are unchanged, and published
under the same names. Where there is a choice, we take MIT or else Apache-2.0.

| Licence | Crates |
| --- | --- |"""


def cargo(*arguments: str) -> str:
    command = ["cargo", *arguments, "--locked"]
    return subprocess.check_output(command, cwd=ROOT, encoding="utf-8")


def packages() -> list[Any]:
    shape = ["--edges=normal,no-proc-macro", "--target=all", "--prefix=none"]
    lines = cargo("tree", "-p", "limelight-app", *shape).splitlines()
    used = {tuple(line.split()[:2]) for line in lines}
    every = json.loads(cargo("metadata", "--format-version=1"))["packages"]
    return [own for own in every if own["source"] and (own["name"], f"v{own['version']}") in used]


def taken(licence: str) -> str:
    choices = re.split(r" OR |\s*/\s*", licence)
    preferred = [own for own in ("MIT", "Apache-2.0") if own in choices and "AND" not in licence]
    return preferred[0] if preferred else licence


def summary() -> None:
    names = defaultdict(set)
    for package in packages():
        names[taken(package["license"] or "See its licence file")].add(package["name"])
    print(PREFACE)
    for licence, crates in sorted(names.items()):
        print(f"| {licence} | {', '.join(sorted(crates))} |")


def texts() -> None:
    holders = defaultdict(list)
    holders[(ROOT / "assets/fonts/LICENSE.txt").read_text("utf-8")].append("The font Inter")
    for package in packages():
        files = sorted(Path(package["manifest_path"]).parent.iterdir())
        notices = [own for own in files if re.match("(?i)licen[sc]e|copying|notice", own.name)]
        found = [own.read_text("utf-8", "replace") for own in notices if own.is_file()]
        for text in found or [f"{package['license']}; see {package['repository']}"]:
            holders[text].append(f"{package['name']} {package['version']}")
    for text, names in holders.items():
        sys.stdout.buffer.write(f"{'=' * 78}\n{', '.join(names)}\n\n{text.strip()}\n\n".encode())


if __name__ == "__main__":
    texts() if "--full" in sys.argv else summary()
