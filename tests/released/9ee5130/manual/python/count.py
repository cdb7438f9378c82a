"""Runs a preset that was tuned in the window over a folder, and says what it finds in each image."""

import sys
from pathlib import Path

import cv2

import kernelcam

if len(sys.argv) != 3:
    sys.exit("Give a preset, such as colour-tracking, and a folder of PNG images.")

engine = kernelcam.Engine()
engine.load_preset(sys.argv[1])
for path in sorted(Path(sys.argv[2]).glob("*.png")):
    engine.process(cv2.imread(str(path)), views=[], continuity="fresh")
    for step, rows in engine.tables.items():
        print(path.name, step, len(rows), rows["area"].tolist())
