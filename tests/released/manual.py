"""Keeps the commands and the programs that a release's manual shows, and runs them as a reader would."""

import re
import shutil
import sys
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import cv2
from build_under_test import Build


def keep_manual(source: Path, corpus: Path) -> None:
    """Each paragraph of commands.txt is one example. Its commands may use each other's files."""
    folder = corpus / "manual"
    shutil.copytree(source / "examples", folder, ignore=shutil.ignore_patterns("matlab", "__pycache__"))
    examples: list[str] = []
    for page in sorted(source.glob("docs/*.md")):
        text = page.read_text()
        for language, block in re.findall(r"^```(\w*)\n(.*?)^```", text, re.MULTILINE | re.DOTALL):
            if block.startswith("kernelcam "):
                examples.append(re.sub(r" +# .*| \\\n   ", "", block))
            elif language == "python":
                (folder / f"{page.stem}.py").write_text(block)
        examples += [f"{command}\n" for command in re.findall(r"`(kernelcam (?:--show|scene:)[^`]*)`", text)]
    (folder / "commands.txt").write_text("\n".join(dict.fromkeys(examples)))


def give_readers_files(build: Build) -> None:
    """Makes the files that the examples take for granted."""
    build.home.mkdir()
    scene = ["process", "scene:match", "--mode", "320x240", "--views", "source", "--frames", "3", "-o"]
    for name in ("shelf.mp4", "photos/%d.png"):
        build.run(*scene, name)
    picture = cv2.imread(str(build.home / "photos/0.png"))
    cv2.imwrite(str(build.home / "cover.jpg"), picture[60:180, 80:240])
    (build.config / "presets").mkdir(parents=True)
    (build.config / "presets/sweets.toml").write_text("[bright]\nfilter = 'threshold'\n[found]\nfilter = 'blobs'\n")
    (build.home / "camera").mkdir()
    cv2.imwrite(str(build.home / "camera/0.jpg"), cv2.resize(picture, (64, 48)))


def written_by(build: Build, command: str) -> Iterator[str]:
    before = set(build.home.rglob("*"))
    is_endless = not re.search(r"^kernelcam (process|doctor)|--duration", command)
    options = " --duration 0.3" if is_endless else ""
    # A live take stops if it falls behind, so the scene is made small enough for a busy computer.
    if "--take" in command and "scene:" in command and "--mode" not in command:
        options += " --mode 160x120"
    script = f"PATH=$0:$PATH; LD_PRELOAD=$ROBOT {command}{options}"
    build.call(["bash", "-c", script, build.folder], ROBOT=build.robot, ROBOT_CAMERA=str(build.home / "camera"))
    yield "works"
    for file in set(build.home.rglob("*")) - before:
        name = re.sub(r"\d+(?=\.)", "N", str(file.relative_to(build.home)))
        if file.is_file() and not name.startswith("."):
            yield f"writes {name}"
        if file.suffix == ".csv":
            header = file.read_text().partition("\n")[0].split(",")
            yield from (f"writes {name} with column {place} {column}" for place, column in enumerate(header))


def manual_facts(build: Build, corpus: Path) -> Iterator[str]:
    folder = corpus / "manual"
    if not folder.exists():
        return
    reader = replace(build, home=build.home / "reader")
    give_readers_files(reader)
    for number, example in enumerate((folder / "commands.txt").read_text().split("\n\n")):
        own = replace(build, home=shutil.copytree(reader.home, build.home / f"example-{number}"))
        for command in example.splitlines():
            yield from (f"`{command}` {fact}" for fact in written_by(own, command))

    reader.call(["cmake", "-G", "Ninja", "-S", folder / "cpp", "-B", "cpp", f"-DCMAKE_PREFIX_PATH={build.folder}"])
    reader.call(["cmake", "--build", "cpp"])
    reader.run("process", "photos/0.png", "--set", "blur.sigma=2", "--views", "sobel", "-o", "expected.png")
    for name, program in [("cpp", ["cpp/edges"]), ("python", [sys.executable, str(folder / "python/edges.py")])]:
        reader.call([*program, "photos/0.png", f"{name}.png"])
        made, expected = (cv2.imread(str(reader.home / f"{stem}.png")) for stem in (name, "expected"))
        yield f"the {name} example gives the program's pixels: {(made == expected).all()}"
    reader.call([sys.executable, folder / "python/count.py", "colour-tracking", "photos"])
    for snippet in folder.glob("*.py"):
        frame = "import cv2; bgr_or_grey_array = cv2.imread('cover.jpg')\n"
        reader.call([sys.executable, "-c", frame + snippet.read_text()])
        yield f"the Python in {snippet.stem}.md works"
