"""Uses the Python package as the manual shows. It prints what the calls return, and saves each view as NAME.pnm."""

import cv2
import numpy as np

import kernelcam

rows, columns = np.mgrid[:45, :80]
waves = (np.abs(columns * 9 % 120 - 60) + np.abs(rows * 13 % 140 - 70) + columns * rows % 23).astype(np.uint8)
picture = np.dstack([waves, waves[::-1], 255 - waves])

with kernelcam.Engine(backend="cpu", memory="zero-copy", gpu=0) as engine:
    print("engine:", engine.backend, bool(engine.device), engine.fallback_reason, bool(kernelcam.__version__))
    print("default views:", list(engine.process(picture)))
    assert engine.timings is not None
    print("timings:", bool(engine.timings.passes), engine.timings.wall_ms > 0, engine.timings.gpu_ms)

    engine.load_preset("silhouette")
    print("the preset's views:", list(engine.process(picture[:, :, 0])))
    engine.set("kernel.weights", np.array([[0, 1, 0], [1, -4, 1], [0, 1, 0]]))
    engine.set("kernel.offset", 128)
    engine.set("input.mirror", True)
    print("values:", engine.get("kernel.weights"), engine.get("threshold.input"), engine.get("kernel.input"))

    frame = engine.lend_frame(45, 67)
    names = ["gray", "threshold", "kernel", "median", "swap-rb", "direction", "flow-vectors"]
    frame[:] = picture[:, 2:69]
    engine.process(frame, names, continuity="fresh")
    frame[:] = picture[:, :67]
    engine.process(frame, views=names)
    views = engine.process(frame, views=names, continuity="repeat")
    try:
        engine.set("blur.sigma", 99)
    except kernelcam.UsageError as error:
        print("a wrong value:", isinstance(error, kernelcam.Error))

with kernelcam.Engine("cpu") as engine:
    engine.add("mine", "code")
    engine.set("mine.file", "gallery:neon")
    engine.add("book", "match", input="source")
    engine.set_picture("book.reference", picture)
    engine.remove("book")
    engine.add("found", "blobs", input="grey")
    views["mine"] = engine.process(picture, views=["mine"])["mine"]
    square = np.zeros((45, 80), np.uint8)
    square[10:30, 20:50] = 255
    engine.process(square, views=[], time=1.0)
    print("table:", engine.tables["found"][["x", "y", "left", "top", "width", "height", "area"]].tolist())

flow = views.pop("flow-vectors")
print("flow:", flow.shape, flow.dtype, round(float(np.median(flow[:, :, 0]))))
for name, view in views.items():
    cv2.imwrite(f"{name}.pnm", view)
