"""What a build offers to programs, and what it makes of the files that a release stored."""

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
from numpy.typing import NDArray

Pictures = dict[str, NDArray[np.uint8]]
COMMANDS = ("", "process", "bench", "devices", "params", "doctor")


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
    declared = json.loads(build.run("params", "--json"))
    for param in declared["params"]:
        limits = [f"{name} {param[name]}" for name in ("type", "default", "min", "max") if name in param]
        yield f"parameter {param['key']}: {', '.join(limits)}"
        yield from (f"parameter {param['key']}: choice {choice}" for choice in param.get("choices", []))
    yield from (f"view {view['name']}: {view['format']}" for view in declared["views"])
    yield from (f"preset {name}" for name in declared["presets"])


def json_keys(build: Build, corpus: Path) -> Iterator[str]:
    outputs = {
        "params": build.run("params", "--json"),
        "devices": build.run_with_robot("devices", "--json"),
        "doctor": build.run("doctor", "--json"),
        "bench": build.run("bench", "--json", "--workload", "edges", "--size", "32x32", "--threads", "1"),
        "stats": build.run("process", corpus / "clip.mkv", "--backend", "cpu", "--stats", "-"),
    }
    for name, text in outputs.items():
        # A null may be an object on another computer, and the list of GPUs may be empty there.
        for path, _ in leaves(json.loads(text)):
            while path and not path.startswith("gpus[]"):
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


def stored_files(build: Build, corpus: Path, views: list[str], pictures: Pictures) -> Iterator[str]:
    def process(source: str, *arguments: str | Path) -> list[NDArray[np.uint8]]:
        build.run("process", corpus / source, "--backend", "cpu", *arguments)
        return take_pictures(build, "out*.png")

    # Every frame of a take is checked by its digest. Only some are kept as pictures, so that the corpus stays small.
    retuning = ["--set", "mog2.threshold=40", "--views", "mask"]
    for name, take in [("take-raw", "raw"), ("take-jpeg", "jpeg"), ("take-retuned", "raw")]:
        replayed = process(f"take-{take}.mkv", *(retuning if name == "take-retuned" else []), "-o", "out%04d.png")
        pictures[name] = stacked(replayed[::len(replayed) // 8])
        yield f"{name} has {len(replayed)} frames"
        for number, picture in enumerate(replayed):
            yield f"{name} frame {number:03}: {hashlib.sha256(picture.tobytes()).hexdigest()[:16]}"
    pictures["snapshot"] = process("clip.mkv", "--preset", corpus / "snapshot.png", "-o", "out%04d.png")[-1]
    presets: dict[str, list[str]] = {"defaults": [], "preset": ["--preset", str(corpus / "preset.toml")]}
    for name, preset in presets.items():
        every_view = process("clip.mkv", *preset, "--views", ",".join(views), "-o", "out-{view}-%04d.png")
        frames = len(every_view) // len(views)
        pictures[name] = stacked(every_view[frames - 1::frames])

    # The window must show what the state asks for, and must write all of that state again.
    build.config.mkdir(parents=True, exist_ok=True)
    shutil.copy(corpus / "state.json", build.config)
    build.run(corpus / "clip.mkv", "--backend", "cpu", "--frames", "1", "--lossless", "--record", "shown.mkv")
    build.run("process", "shown.mkv", "--frames", "1", "--views", "source", "-o", "out.png")
    pictures["state"] = take_pictures(build, "out.png")[0]
    state = json.loads((build.config / "state.json").read_text())
    for path, value in leaves(state):
        if path not in ("version", "settings", "last_source", "recent_files[]", "layout.geometry"):
            yield f"state {path}: {value}"
    yield from (f"state {line}" for line in state["settings"].splitlines() if re.match(r"\w+\.\w+ = ", line))


def clients(build: Build, corpus: Path, pictures: Pictures) -> Iterator[str]:
    build.call(["cc", "-std=c99", corpus / "client.c", "-o", "client", f"-L{build.folder}",
                f"-Wl,-rpath,{build.folder}", "-lkernelcam"])
    for name, command in [("c", ["./client"]), ("python", [sys.executable, str(corpus / "client.py")])]:
        yield from (f"{name} {line}" for line in build.call(command).splitlines())
        pictures[f"client-{name}"] = stacked(take_pictures(build, "*.pnm"))


def observe(build: Build, corpus: Path, released: list[str] | None = None) -> tuple[list[str], Pictures]:
    """Returns facts, one on each line, and pictures. Only the views among the `released` facts are drawn."""
    build.run("process", corpus / "clip.mkv", "--frames", "1", "--views", "source", "-o", "camera/00.jpg")
    facts = [*options(build), *declarations(build), *json_keys(build, corpus), *symbols(build)]
    views = [view[1] for fact in released or facts if (view := re.match(r"view (.*):", fact))]
    pictures: Pictures = {}
    facts += [*stored_files(build, corpus, sorted(views), pictures), *clients(build, corpus, pictures)]
    return sorted(set(facts)), pictures
