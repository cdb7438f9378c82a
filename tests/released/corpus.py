"""Keeps every release's promises: what follows its manual still works, and its files still give the same pixels.

    corpus.py add NAME SOURCE TOOLS   makes the folder NAME here, from the release built in SOURCE/build
    corpus.py check NAME BUILD        checks a build against that folder
"""

import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

import cv2
import numpy as np
from build_under_test import Build
from manual import keep_manual
from observing import observe
from storing import store

HERE = Path(__file__).resolve().parent


def add(corpus: Path, source: Path, tools: Path) -> None:
    corpus.mkdir()
    with tempfile.TemporaryDirectory() as home:
        store(Build(source / "build", tools, Path(home)), source, corpus)
    keep_manual(source, corpus)
    with tempfile.TemporaryDirectory() as home:
        facts, pictures = observe(Build(source / "build", tools, Path(home)), corpus)
    (corpus / "facts.txt").write_text("".join(f"{fact}\n" for fact in facts))
    (corpus / "pixels").mkdir()
    for title, picture in pictures.items():
        cv2.imwrite(str(corpus / f"pixels/{title}.png"), picture, [cv2.IMWRITE_PNG_COMPRESSION, 9])


def broken_promises(corpus: Path, folder: Path) -> Iterator[str]:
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


if __name__ == "__main__":
    match sys.argv[1:]:
        case ["add", release, source_folder, tools_folder]:
            add(HERE / release, Path(source_folder).resolve(), Path(tools_folder).resolve())
        case ["check", release, build_folder]:
            if broken := list(broken_promises(HERE / release, Path(build_folder).resolve())):
                sys.exit("\n".join(broken))
            print(f"Checked release {release}.")
        case _:
            sys.exit(__doc__)
