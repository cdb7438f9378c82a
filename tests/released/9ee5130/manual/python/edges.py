"""Finds the edges in an image: python3 edges.py INPUT OUTPUT"""

import sys

import cv2

import kernelcam

picture = cv2.imread(sys.argv[1]) if len(sys.argv) == 3 else None
if picture is None:
    sys.exit("Give the name of an image, and a name for its edges.")

engine = kernelcam.Engine(backend="auto")
engine.set("blur.sigma", 2.0)
planes = engine.process(picture, views=["grey", "sobel"])

cv2.imwrite(sys.argv[2], planes["sobel"])
print(engine.device, engine.timings)
