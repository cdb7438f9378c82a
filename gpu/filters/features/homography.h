#pragma once

#include "filters/features/matching.h"

namespace kernelcam {

// Maps a plane to its picture. It is a 3x3 matrix, row by row.
struct Homography {
    std::array<float, 9> m;

    // Holds where a point is mapped to, and how that place moves as the point moves right and down.
    struct Mapped {
        Vector at;
        Vector right;
        Vector down;
    };

    KERNELCAM_HOST_DEVICE float depthOf(Vector point) const { return m[6] * point.x + m[7] * point.y + m[8]; }

    KERNELCAM_HOST_DEVICE Mapped map(Vector point) const
    {
        const float inverse = 1 / depthOf(point);
        const Vector at{(m[0] * point.x + m[1] * point.y + m[2]) * inverse,
                        (m[3] * point.x + m[4] * point.y + m[5]) * inverse};
        return {at,
                {(m[0] - at.x * m[6]) * inverse, (m[3] - at.y * m[6]) * inverse},
                {(m[1] - at.x * m[7]) * inverse, (m[4] - at.y * m[7]) * inverse}};
    }

    // `first` is applied first. The result is scaled to a depth of 1 at the origin.
    KERNELCAM_HOST_DEVICE Homography after(const Homography& first) const
    {
        Homography product{};
        const float last = m[6] * first.m[2] + m[7] * first.m[5] + m[8] * first.m[8];
        KERNELCAM_UNROLL
        for (int i = 0; i < 9; ++i)
            product.m[i] = (m[i / 3 * 3] * first.m[i % 3] + m[i / 3 * 3 + 1] * first.m[3 + i % 3] +
                            m[i / 3 * 3 + 2] * first.m[6 + i % 3]) /
                           last;
        return product;
    }

    // This is the adjugate, since the scale of the matrix does not matter.
    KERNELCAM_HOST_DEVICE Homography inverse() const
    {
        return {{m[4] * m[8] - m[5] * m[7], m[2] * m[7] - m[1] * m[8], m[1] * m[5] - m[2] * m[4],
                 m[5] * m[6] - m[3] * m[8], m[0] * m[8] - m[2] * m[6], m[2] * m[3] - m[0] * m[5],
                 m[3] * m[7] - m[4] * m[6], m[1] * m[6] - m[0] * m[7], m[0] * m[4] - m[1] * m[3]}};
    }

    // Returns the homography that maps (1, 0, 0), (0, 1, 0), (0, 0, 1) and (1, 1, 1) to these four points.
    KERNELCAM_HOST_DEVICE static Homography fromBasisTo(const std::array<Vector, 4>& p)
    {
        const auto area = [&](int one, int other) {
            return (p[one].x - p[3].x) * (p[other].y - p[3].y) - (p[one].y - p[3].y) * (p[other].x - p[3].x);
        };
        const float a = area(1, 2);
        const float b = area(2, 0);
        const float c = area(0, 1);
        return {{a * p[0].x, b * p[1].x, c * p[2].x, a * p[0].y, b * p[1].y, c * p[2].y, a, b, c}};
    }

    // Tells whether a camera could see the front of the whole reference like this. Any NaN makes it false.
    KERNELCAM_HOST_DEVICE bool isPossible(Vector halfSize) const
    {
        const auto [at, right, down] = map({0, 0});
        const float area = right.x * down.y - right.y * down.x;
        return fabsf(m[6]) * halfSize.x + fabsf(m[7]) * halfSize.y < 0.75F && area > 100 &&
               right.x * right.x + right.y * right.y + down.x * down.x + down.y * down.y < 6 * area;
    }

    // Returns how well a match fits, from 1 down to 0 at a distance of `tolerance` pixels of its level. If
    // the match's two points are not turned and sized as the homography says, it is a coincidence, however
    // near it lands.
    KERNELCAM_HOST_DEVICE float fitOf(const Match& match, float tolerance) const
    {
        const auto [at, right, down] = map(match.from.at);
        const float reach = tolerance * match.to.scale;
        const float fit = 1 - ((at.x - match.to.at.x) * (at.x - match.to.at.x) +
                               (at.y - match.to.at.y) * (at.y - match.to.at.y)) /
                                  (reach * reach);
        if (!(fit > 0))
            return 0;
        const Vector own = match.from.heading;
        const Vector heading{right.x * own.x + down.x * own.y, right.y * own.x + down.y * own.y};
        const float along = heading.x * match.to.heading.x + heading.y * match.to.heading.y;
        const float across = heading.x * match.to.heading.y - heading.y * match.to.heading.x;
        const float growth = (right.x * down.y - right.y * down.x) * match.from.scale * match.from.scale /
                             (match.to.scale * match.to.scale);
        return along > fabsf(across) && growth > 0.3F && growth < 3.3F ? fit : 0;
    }
};

} // namespace kernelcam
