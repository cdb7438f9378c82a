"""What a build offers of the names that the manual shows, and what it makes of the files that a release stored."""

import hashlib
import json
import re
import shutil
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import cv2
import numpy as np
from build_under_test import Build
from manual import manual_facts
from numpy.typing import NDArray

Pictures = dict[str, NDArray[np.uint8]]
COMMANDS = ("", "process", "bench", "devices", "params", "doctor")
KEPT_IN_STATE = ("cameras", "recording", "loop", "code.trusted")


def leaves(value: Any, path: str = "") -> Iterator[tuple[str, Any]]:
    """Yields each plain value in some JSON with its path, such as ("results[].size", "64x48")."""
    if isinstance(value, dict):
        for key, inner in value.items():
            yield from leaves(inner, f"{path}.{key}" if path else key)
    elif isinstance(value, list):
        for inner in value:
            yield from leaves(inner, f"{path}[]")
    else:
        yield path, value


def options(build: Build) -> Iterator[str]:
    for command in COMMANDS:
        for line in build.run(*command.split(), "--help").splitlines():
            if names := re.match(r" {2,10}(-\w,\s*)?(--[\w-]+)(?: ([a-z-]+(?:\|[a-z-]+)+))?", line):
                for name in filter(None, names.group(1, 2)):
                    for choice in (names[3] or "").split("|"):
                        yield " ".join(f"option kernelcam {command} {name.strip(', ')} {choice}".split())


def declarations(build: Build) -> Iterator[str]:
    """Only names are promised, and not defaults or limits."""
    declared = json.loads(build.run("params", "--json"))
    for param in declared["params"]:
        yield f"parameter {param['key']}"
        yield from (f"parameter {param['key']}: choice {choice}" for choice in param.get("choices", []))
    for kind in ("view", "filter"):
        yield from (f"{kind} {item['name']}" for item in declared[f"{kind}s"])
    yield from (f"preset {name}" for name in declared["presets"])


def json_keys(build: Build, corpus: Path) -> Iterator[str]:
    """The manual describes these two outputs, and no other JSON."""
    outputs = {
        "bench": build.run("bench", "--json", "--workload", "edges", "--size", "32x32", "--threads", "1"),
        "stats": build.run("process", corpus / "clip.mkv", "--backend", "cpu", "--stats", "-"),
    }
    for name, text in outputs.items():
        # A null may be an object on another computer.
        for path, _ in leaves(json.loads(text)):
            while path:
                yield f"json {name}: {path}"
                path = path.rpartition(".")[0]


def symbols(build: Build) -> Iterator[str]:
    listed = build.call(["nm", "--dynamic", "--defined-only", "--just-symbols", build.folder / "libkernelcam.so"])
    return (f"symbol {symbol}" for symbol in listed.split())


def take_pictures(build: Build, pattern: str) -> list[NDArray[np.uint8]]:
    """Reads the pictures that a program has just written, and deletes their files."""
    files = sorted(build.home.glob(pattern))
    pictures = [cv2.imread(str(file)) for file in files]
    for file in files:
        file.unlink()
    return pictures


def stacked(pictures: list[NDArray[np.uint8]]) -> NDArray[np.uint8]:
    width = max(picture.shape[1] for picture in pictures)
    return np.vstack([np.pad(picture, ((0, 0), (0, width - picture.shape[1]), (0, 0))) for picture in pictures])


def shown_by(build: Build, released: Path, *arguments: str | Path) -> NDArray[np.uint8]:
    """Returns the views that the window comes to show. It is given more time until they are the `released` picture."""
    for seconds in ("0.7", "3", "12"):
        build.run(*arguments, "--backend=cpu", "--duration", seconds, "--lossless", "--record=shown.mkv", "--overwrite")
        build.run("process", "shown.mkv", "--views", "source", "-o", "out.png")
        picture = take_pictures(build, "out.png")[0]
        if released.exists() and np.array_equal(picture, cv2.imread(str(released))):
            break
    return picture


def stored_files(build: Build, corpus: Path, views: list[str], pictures: Pictures) -> Iterator[str]:
    def process(source: str | Path, *arguments: str | Path) -> list[NDArray[np.uint8]]:
        build.run("process", corpus / source, "--backend", "cpu", "--allow-code", *arguments)
        return take_pictures(build, "out*.png")

    # Every frame of a take is checked by its digest. Only some are kept as pictures, so that the corpus stays small.
    replays: dict[str, list[str | Path]] = {take.stem: [take] for take in corpus.glob("take-*.mkv")}
    replays["take-retuned"] = ["take-raw.mkv", "--set", "mog2.threshold=40", "--views", "mask"]
    for name, replay in replays.items():
        replayed = process(*replay, "-o", "out%04d.png")
        pictures[name] = stacked(replayed[::max(len(replayed) // 8, 1)])
        yield f"{name} has {len(replayed)} frames"
        for number, picture in enumerate(replayed):
            yield f"{name} frame {number:03}: {hashlib.sha256(picture.tobytes()).hexdigest()[:16]}"
    pictures["snapshot"] = process("clip.mkv", "--preset", corpus / "snapshot.png", "-o", "out%04d.png")[-1]
    preset = corpus / "preset.toml"
    views = views + re.findall(r"^\[([\w-]+)\]\nfilter = ", preset.read_text(), re.MULTILINE)
    every_view = process("clip.mkv", "--preset", preset, "--views", ",".join(views), "-o", "out-{view}-%04d.png")
    frames = len(every_view) // len(views)
    pictures["preset"] = stacked(every_view[frames - 1::frames])

    # The window must show what the state asks for, and must keep the user's settings. How it stores its layout is free.
    build.config.mkdir(parents=True, exist_ok=True)
    shutil.copy(corpus / "state.json", build.config)
    build.run("process", corpus / "clip.mkv", "--frames", "1", "--views", "source", "-o", "still.png")
    pictures["state"] = shown_by(build, corpus / "pixels/state.png", "still.png")
    state = json.loads((build.config / "state.json").read_text())
    yield from (f"state {path}: {value}" for path, value in leaves(state) if path.startswith(KEPT_IN_STATE))
    table = ""
    for line in state["settings"].splitlines():
        table = f"{line[1:-1]}." if line.startswith("[") else table
        if re.match(r"[\w.]+ = " if table else r"\w+\.\w+ = ", line):
            yield f"state {table}{line}"


def stored_show(build: Build, corpus: Path, pictures: Pictures) -> None:
    """The window saves each slide whole, so each can be opened as a show of its own."""
    if not (corpus / "show").exists():
        return
    folder = shutil.copytree(corpus / "show", build.home / "show")
    build.run("--show", folder / "talk.toml", "--duration", "0.3")
    head, *slides = (folder / "talk.toml").read_text().split("[[slide]]")
    for number, slide in enumerate(slides):
        (folder / "one.toml").write_text(f"{head}[[slide]]{slide}")
        shutil.rmtree(build.config)
        name = f"slide-{number}"
        pictures[name] = shown_by(build, corpus / f"pixels/{name}.png", "--show", folder / "one.toml", "--allow-code")


def clients(build: Build, corpus: Path, pictures: Pictures) -> Iterator[str]:
    build.call(["cc", "-std=c99", corpus / "client.c", "-o", "client", f"-L{build.folder}",
                f"-Wl,-rpath,{build.folder}", "-lkernelcam"])
    for name, command in [("c", ["./client"]), ("python", [sys.executable, str(corpus / "client.py")])]:
        yield from (f"{name} {line}" for line in build.call(command).splitlines())
        pictures[f"client-{name}"] = stacked(take_pictures(build, "*.pnm"))


def observe(build: Build, corpus: Path, released: list[str] | None = None) -> tuple[list[str], Pictures]:
    """Returns facts, one on each line, and pictures. Only the views among the `released` facts are drawn."""
    facts = [*options(build), *declarations(build), *json_keys(build, corpus), *symbols(build)]
    views = [view[1] for fact in released or facts if (view := re.match(r"view (.*)", fact))]
    pictures: Pictures = {}
    facts += [*stored_files(build, corpus, sorted(views), pictures), *clients(build, corpus, pictures)]
    stored_show(build, corpus, pictures)
    return sorted({*facts, *manual_facts(build, corpus)}), pictures
