"""Keeps every release's promises: its programs still work, and its files still give the same pixels.

    corpus.py add NAME SOURCE TOOLS   makes the folder NAME here, from the release built in SOURCE/build
    corpus.py check BUILD             checks a build against every release's folder
"""

import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

import cv2
import numpy as np
from build_under_test import Build
from observing import observe
from storing import store

HERE = Path(__file__).resolve().parent


def add(name: str, source: Path, tools: Path) -> None:
    corpus = HERE / name
    corpus.mkdir()
    with tempfile.TemporaryDirectory() as home:
        store(Build(source / "build", tools, Path(home)), source, corpus)
    with tempfile.TemporaryDirectory() as home:
        facts, pictures = observe(Build(source / "build", tools, Path(home)), corpus)
    (corpus / "facts.txt").write_text("".join(f"{fact}\n" for fact in facts))
    (corpus / "pixels").mkdir()
    for title, picture in pictures.items():
        cv2.imwrite(str(corpus / f"pixels/{title}.png"), picture, [cv2.IMWRITE_PNG_COMPRESSION, 9])


def broken_promises(folder: Path, corpus: Path) -> Iterator[str]:
    released = (corpus / "facts.txt").read_text().splitlines()
    with tempfile.TemporaryDirectory() as home:
        facts, pictures = observe(Build(folder, folder, Path(home)), corpus, released)
    yield from (f"this is no longer so: {fact}" for fact in released if fact not in facts)
    for file in sorted(corpus.glob("pixels/*.png")):
        expected, actual = cv2.imread(str(file)), pictures[file.stem]
        if not np.array_equal(expected, actual):
            kept = folder / f"{corpus.name}-{file.name}"
            cv2.imwrite(str(kept), actual)
            yield f"{file} differs from what this build gives, which is saved as {kept}"


def check(folder: Path) -> int:
    status = 0
    for corpus in sorted(facts.parent for facts in HERE.glob("*/facts.txt")):
        for promise in broken_promises(folder, corpus):
            print(f"{corpus.name}: {promise}", file=sys.stderr)
            status = 1
        print(f"Checked release {corpus.name}.")
    return status


if __name__ == "__main__":
    match sys.argv[1:]:
        case ["add", release, source_folder, tools_folder]:
            add(release, Path(source_folder).resolve(), Path(tools_folder).resolve())
        case ["check", build_folder]:
            sys.exit(check(Path(build_folder).resolve()))
        case _:
            sys.exit(__doc__)
