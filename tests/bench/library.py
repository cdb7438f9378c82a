#!/usr/bin/env python3
"""Times the Python package's edge chain at 1080p, by the wall clock, for each kind of frame."""

import importlib
import statistics
import time
from collections.abc import Callable
from typing import Any

import numpy as np

import kernelcam

VIEWS = ["grey", "blurred", "sobel"]


def report(name: str, engine: kernelcam.Engine, frame: Any, wait: Callable[[], object] = lambda: None) -> None:
    times = []
    for _ in range(1000):
        start = time.perf_counter()
        engine.process(frame, VIEWS)
        wait()
        times.append(time.perf_counter() - start)
    print(f"{name:40}{1e6 * statistics.median(times):8.0f} us")


def main() -> None:
    frame = np.random.default_rng(1).integers(0, 256, (1080, 1920, 3), dtype=np.uint8)
    gpu = kernelcam.Engine("cuda")
    report("NumPy, on the CPU", kernelcam.Engine("cpu"), frame)
    report("NumPy, on the GPU", gpu, frame)
    report("A lent frame", gpu, gpu.lend_frame(1080, 1920))
    torch = importlib.import_module("torch")
    report("PyTorch, until the GPU has finished", gpu, torch.from_numpy(frame).cuda(), torch.cuda.synchronize)
    report("PyTorch, the call alone", gpu, torch.from_numpy(frame).cuda())


if __name__ == "__main__":
    main()
