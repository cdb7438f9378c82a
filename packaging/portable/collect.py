"""Copies what the installed program needs from a conda environment, with the licences: collect.py PREFIX TREE"""

import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

TARGET = "x86_64-conda-linux-gnu"
PLUGINS = ["platforms/libqoffscreen.so", "platforms/libqxcb.so", "platforms/libqwayland*.so", "imageformats/*",
           "wayland-shell-integration/libxdg*", "wayland-decoration-client/*", "platforminputcontexts/*",
           "platformthemes/*"]
# Users' kernels are built with no headers and no C++ library, so this is all of the compiler that they need.
COMPILER = [f"bin/{TARGET}-g++", f"bin/{TARGET}-addr2line", f"{TARGET}/bin/as", f"{TARGET}/bin/ld",
            f"lib/gcc/{TARGET}/*/libgcc.a",
            *(f"libexec/gcc/{TARGET}/*/{name}" for name in ["cc1plus", "collect2", "liblto_plugin.so"])]
C_LIBRARY = ["usr/lib64/lib[cm].so", "usr/lib64/lib*_nonshared.a", "lib64/lib[cm].so.6", "lib64/libmvec.so.1",
             "lib64/ld-linux-x86-64.so.2"]
DATA = ["fonts/DejaVuSans.ttf", "fonts/SourceCodePro-Regular.ttf", "share/X11/xkb/**/*", "share/X11/locale/**/*",
        "ssl/cacert.pem", *(f"{TARGET}/sysroot/{name}" for name in C_LIBRARY)]


def libraries_of(file: Path, prefix: Path) -> set[Path]:
    listing = subprocess.run(["ldd", file], capture_output=True, text=True, check=False).stdout
    found = {Path(os.path.normpath(path)) for path in re.findall(r"=> (.+) \(0x", listing)}
    return {path for path in found if path.is_relative_to(prefix)}


def copy_licences(files: set[Path], prefix: Path, folder: Path) -> None:
    real = {str(file.resolve().relative_to(prefix)) for file in files}
    rows = []
    for record in sorted((prefix / "conda-meta").glob("*.json")):
        package = json.loads(record.read_text())
        if real.isdisjoint(package["files"]) and package["name"] != "cuda-nvrtc":
            continue
        rows.append("\t".join(package.get(key, "") for key in ["name", "version", "build", "license"]))
        texts = Path(package["extracted_package_dir"]) / "info/licenses"
        if texts.is_dir():
            shutil.copytree(texts, folder / package["name"])
    (folder / "packages.tsv").write_text("\n".join(rows) + "\n")


def main(prefix: Path, tree: Path) -> None:
    patterns = COMPILER + [f"lib/qt6/plugins/{name}" for name in PLUGINS]
    programs = {file for pattern in patterns for file in prefix.glob(pattern)}
    files = programs | {file for pattern in DATA for file in prefix.glob(pattern) if file.is_file()}
    for program in [tree / "bin/kernelcam", tree / "lib/kernelcam/kernelcam-worker", *programs]:
        files |= libraries_of(program.resolve(), prefix)
    # ldd lists a library once, although it may be asked for by several names.
    real_files = {file.resolve() for file in files}
    files |= {name for name in prefix.glob("lib/*.so.*") if name.resolve() in real_files}
    for file in files:
        copy = tree / file.relative_to(prefix)
        copy.parent.mkdir(parents=True, exist_ok=True)
        # A program finds its libraries from the place where it really lies, so a link to one must stay a link.
        real = tree / file.resolve().relative_to(prefix)
        real.parent.mkdir(parents=True, exist_ok=True)
        if not real.exists():
            shutil.copy(file, real)
        if copy != real:
            copy.symlink_to(os.path.relpath(real, copy.parent))
    for folder in ["lib", "usr/lib"]:
        (tree / TARGET / "sysroot" / folder).symlink_to("lib64")
    (tree / "libexec/tools").mkdir()
    (tree / "libexec/tools/addr2line").symlink_to(f"../../bin/{TARGET}-addr2line")
    copy_licences(files, prefix, tree / "share/licences")


if __name__ == "__main__":
    main(Path(sys.argv[1]).resolve(), Path(sys.argv[2]))
