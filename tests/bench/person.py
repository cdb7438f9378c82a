#!/usr/bin/env python3
"""Times the person network on one thread with AVX2, beside OpenCV's dnn. Run it with a Python that has OpenCV 4.8
or newer, such as conda-forge's, once the model has been downloaded.

    person.py KERNELCAM MODEL.tflite
"""

import os
import statistics
import sys
import time

from filters import time_kernelcam


def time_opencv(model: str) -> float:
    os.environ["OPENCV_CPU_DISABLE"] = "AVX512-SKX"  # OpenCV reads this as it is imported.
    import cv2
    import numpy as np

    cv2.setNumThreads(1)
    network = cv2.dnn.readNetFromTFLite(model)
    picture = np.random.default_rng(1).integers(0, 256, (144, 256, 3), np.uint8)
    times = []
    for _ in range(100):
        start = time.perf_counter()
        network.setInput(cv2.dnn.blobFromImage(picture, 1 / 255, swapRB=True))
        network.forward()
        times.append(1e6 * (time.perf_counter() - start))
    return statistics.median(times)


def main() -> None:
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    options = ["--workload=person/network", "--size=256x144", "--threads=1", "--avx2"]
    ours = time_kernelcam(sys.argv[1], options)["person/network"]["cpu"]
    theirs = time_opencv(sys.argv[2])
    print(f"Kernelcam takes {ours:.0f} µs and OpenCV {theirs:.0f} µs, so it is {theirs / ours:.2f} times as fast.")


if __name__ == "__main__":
    main()
