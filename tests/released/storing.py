"""Has a release store one of everything that users can store, as a user would."""

import shutil
from pathlib import Path

import cv2
from build_under_test import Build

# Slider moves, a rewind, a model that goes on learning while it is hidden, and a fresh start.
TAKE_ACTIONS = [
    "wait", "slide blur.sigma 0.7", "slide sobel.gain 0.8", "choose preset motion", *["wait"] * 7,
    "slide mog2.threshold 0.3", "key 1", "key 0", "key Space", "key Left", "key Left", "slide motion.closing 0.1",
    "key Space", "key N", "choose preset motion-methods", "choose preset flow", "key Space", "key Left",
    "slide flow.scale 0.2", "key Ctrl+Q",
]

# No filter keeps all of its defaults, so a setting that is lost changes some view.
SETTINGS = [
    "input.rotate=90", "input.mirror=true", "sobel.operator=scharr", "sobel.norm=l1", "sobel.gain=0.4",
    "threshold.input=blurred", "threshold.level=90", "canny.low=30", "kernel.weights=-1/2,2,-1/2",
    "kernel.input=source", "kernel.offset=9", "median.radius=2", "motion.method=mog", "motion.cleanup=true",
    "mog.history=20", "gmg.training_frames=5", "flow.quality=fast", "flow.scale=3", "flow.arrow_gain=6",
]

# These steps have code with a slider, a second input, a drawn shape, and a table.
STEPS = [
    "--add", "clean=median:source", "--code", "tint.cu", "--add", "bright=threshold:tint", "--add", "area=region",
    "--add", "found=blobs", "--set", "clean.radius=2", "--set", "tint.lift=25", "--set", "bright.level=110",
    "--set", "area.polygons=0,0 0.9,0 0.9,1 0,0.8", "--set", "found.area=3..5000",
]

KERNEL = """// slider: lift 0 50 10
// This comment has what a stored file must escape: | " \\ and é.
__global__ void tint(const uchar3* in, uchar3* out, int width, int height, int lift)
{
    int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x < width && y < height) {
        uchar3 pixel = in[y * width + x];
        out[y * width + x] = make_uchar3(pixel.z, min(pixel.y + lift, 255), pixel.x);
    }
}
"""


def film(build: Build) -> None:
    """Fills ~/camera with a scene in which a square wanders about, and a patch of light appears and stays."""
    build.run("process", "scene:demo", "--mode", "64x48", "--frames", "1", "--views", "source", "-o", "scene.png")
    (build.home / "camera").mkdir()
    for number in range(200):
        frame = cv2.imread(str(build.home / "scene.png")) // 2
        left = abs(2 * number % 100 - 50)
        frame[4:18, left:left + 14] = (40, 250, 90)
        if number >= 70:
            frame[28:44, 20:44] += frame[28:44, 20:44] // 2
        cv2.imwrite(str(build.home / f"camera/{number:03}.jpg"), frame, [cv2.IMWRITE_JPEG_QUALITY, 70])


def store(build: Build, source: Path, corpus: Path) -> None:
    """`source` is the release's source folder."""
    film(build)
    build.run("process", "camera", "--frames", "12", "--views", "source", "--lossless", "-o", corpus / "clip.mkv")

    for name, picture_source in [("raw", ["camera", "--mode", "@12"]), ("jpeg", ["0"])]:
        build.run_with_robot(*picture_source, "--take", corpus / f"take-{name}.mkv", actions=TAKE_ACTIONS)
        shutil.rmtree(build.config)

    (build.home / "tint.cu").write_text(KERNEL)
    build.run("process", "scene:match", "--mode", "160x120", "--frames", "1", "--views", "source", "-o", "poster.png")
    build.run("process", "scene:match", "--mode", "160x120", "--frames", "3", *STEPS, "--add", "book=match:source",
              "--set", "book.reference=poster.png", "--views", "tint,found,book", "--take", corpus / "take-steps.mkv")

    shutil.copy(corpus / "clip.mkv", build.home)
    (corpus / "show").mkdir()
    build.run_with_robot("clip.mkv", *STEPS, "--views", "tint,bright", actions=[
        "key Space", "key Left", "key Ctrl+D", 'type slideCaption A kernel, and its "mask"',
        "choose preset outlines", "key +", "key Ctrl+D", "type slideCaption Outlines", "trigger saveShow",
        "wait", f"file {corpus}/show/talk.toml", "wait", "wait", "key Ctrl+Q",
    ])
    shutil.rmtree(build.config)

    settings = [word for setting in SETTINGS for word in ("--set", setting)]
    build.run_with_robot("0", *settings, *STEPS, "--views", "tint,threshold,canny,kernel,blurred,found", actions=[
        *["wait"] * 10, "slide camera.Brightness 0.8", "slide blur.sigma 0.6", "key Ctrl+S", "key Ctrl+Shift+S",
        "answer mine", "key T", "key L", "key Ctrl+Q",
    ])
    shutil.copy(build.config / "presets/mine.toml", corpus / "preset.toml")
    shutil.copy(build.config / "state.json", corpus)
    shutil.copy(next((build.home / "Pictures").iterdir()), corpus / "snapshot.png")

    shutil.copytree(Path(__file__).parent / "clients", corpus, dirs_exist_ok=True)
    shutil.copy(source / "gpu/bindings/c/kernelcam.h", corpus)
    shutil.copy(build.folder / "gpu/bindings/kernelcam_export.h", corpus)
