#!/usr/bin/env python3
"""Prints gpu/filters/features/pattern.h, the places that a descriptor samples and the pairs that it compares.

The places lie evenly over a disc. The pairs are chosen as Rublee, Rabaud, Konolige and Bradski (2011) describe:
each is as near to a coin toss as can be, and says little about those chosen before it. They are trained on
corners of "dead leaves" pictures, which have much the same statistics as photographs and belong to nobody.
"""

import cv2
import numpy as np
from numpy.typing import NDArray

PLACE_COUNT = 96
PAIR_COUNT = 256
RADIUS = 15
SIDE = 512


def places() -> NDArray[np.float64]:
    """A sunflower's spiral, in quarters of a pixel."""
    number = np.arange(PLACE_COUNT)
    radius = RADIUS * np.sqrt((number + 0.5) / PLACE_COUNT)
    angle = number * np.pi * (3 - np.sqrt(5))
    quarters: NDArray[np.float64] = np.round(4 * radius * np.array([np.cos(angle), np.sin(angle)])).T
    return quarters


def dead_leaves(random: np.random.Generator) -> NDArray[np.uint8]:
    """Triangles and discs that cover each other, with as much area in small ones as in large ones."""
    picture = np.zeros((SIDE, SIDE), np.uint8)
    for _ in range(9000):
        size = min(4 / np.sqrt(random.uniform(1e-4, 1)), 150)
        middle = random.uniform(0, SIDE, 2)
        level = int(np.clip(random.normal(128, 55), 0, 255))
        if random.uniform() < 0.3:
            cv2.circle(picture, (int(middle[0]), int(middle[1])), int(size), level, cv2.FILLED, cv2.LINE_AA)
        else:
            cv2.fillConvexPoly(picture, (middle + random.normal(0, size, (3, 2))).astype(np.int32), level, cv2.LINE_AA)
    blurred: NDArray[np.uint8] = cv2.GaussianBlur(picture, (0, 0), 0.8)
    return blurred


def samples_of(picture: NDArray[np.uint8], quarters: NDArray[np.float64]) -> list[NDArray[np.float64]]:
    """The sums of 5x5 pixels at each place around each corner, turned as descriptors.h turns them."""
    sums = cv2.boxFilter(picture, cv2.CV_64F, (5, 5), normalize=False)
    down, across = np.mgrid[-RADIUS:RADIUS + 1, -RADIUS:RADIUS + 1]
    weights = np.maximum(240 - across**2 - down**2, 0)
    rows = []
    for corner in cv2.FastFeatureDetector_create(30).detect(picture):
        x, y = (int(part) for part in corner.pt)
        if min(x, y) < 20 or max(x, y) >= SIDE - 20:
            continue
        patch = weights * picture[y - RADIUS:y + RADIUS + 1, x - RADIUS:x + RADIUS + 1]
        turn = np.exp(1j * np.arctan2((patch * down).sum(), (patch * across).sum()))
        turned = (quarters[:, 0] + 1j * quarters[:, 1]) / 4 * turn
        rows.append(sums[y + np.round(turned.imag).astype(int), x + np.round(turned.real).astype(int)])
    return rows


def choose_pairs(samples: NDArray[np.float64], quarters: NDArray[np.float64]) -> list[tuple[int, int]]:
    first, second = np.triu_indices(PLACE_COUNT, 1)
    # The sums at two places that are very close differ mostly by noise.
    apart = np.linalg.norm(quarters[first] - quarters[second], axis=1) >= 4 * 4
    first, second = first[apart], second[apart]
    bits = (samples[:, first] < samples[:, second]).astype(np.float32)
    bias = np.abs(bits.mean(axis=0) - 0.5)
    bits = (bits - bits.mean(axis=0)) / (bits.std(axis=0) + 1e-6)
    worst_correlation = np.zeros(len(first))
    chosen = []
    for _ in range(PAIR_COUNT):
        best = int(np.argmin(worst_correlation + bias))
        chosen.append((int(first[best]), int(second[best])))
        worst_correlation = np.maximum(worst_correlation, np.abs(bits[:, best] @ bits) / len(bits))
    return chosen


def listed(pairs: list[tuple[int, int]]) -> str:
    cells = [f"{{{one:3}, {other:3}}}," for one, other in pairs]
    return "\n".join("    " + " ".join(cells[start:start + 8]) for start in range(0, len(cells), 8))


def main() -> None:
    random = np.random.default_rng(2011)
    quarters = places()
    samples = np.array([row for _ in range(12) for row in samples_of(dead_leaves(random), quarters)])
    print(f"""// tools/make_orb_pattern.py writes this file.
#pragma once

#include <array>
#include <cstdint>

namespace kernelcam {{

// clang-format off
// The places that a descriptor samples, across and down from its point, in quarters of a pixel.
inline constexpr std::array<std::array<std::int8_t, 2>, {PLACE_COUNT}> sampledPlaces{{{{
{listed([(int(x), int(y)) for x, y in quarters])}
}}}};

// Each bit of a descriptor says whether the first of these places is darker than the second.
inline constexpr std::array<std::array<std::uint8_t, 2>, {PAIR_COUNT}> comparedPlaces{{{{
{listed(choose_pairs(samples, quarters))}
}}}};
// clang-format on

}} // namespace kernelcam""")


if __name__ == "__main__":
    main()
