#pragma once

#include "filters/lines/lines.h"
#include "filters/masks/bit_mask.h"

#include <cmath>

namespace kernelcam {

// Holds a row of counts for each angle. There is a rim of zeros all round, so that every cell has four
// neighbours.
struct Accumulator {
    int* cells;
    int reach; // Distances run from minus this to plus this.

    KERNELCAM_HOST_DEVICE int pitch() const { return 2 * reach + 3; }
    KERNELCAM_HOST_DEVICE int& at(int angle, int rho) const
    {
        return cells[(angle + 1) * pitch() + rho + reach + 1];
    }
    std::size_t byteCount() const { return sizeof(int) * pitch() * (lineAngleCount + 2); }
};

template <PassRunner Runner> class LinesPass final : public Pass {
public:
    struct Totals {
        int voters;
        int peaks;
        int mostVotes;
    };

    void run(const Job& job) override
    {
        const Runner runner(job);
        Accumulator votes{nullptr, static_cast<int>(std::hypot(job.size.width, job.size.height)) + 1};
        votes_.resize(votes.byteCount());
        votes.cells = votes_.template as<int>();
        totals_.resize(sizeof(Totals));
        runner.clear(votes.cells, votes.byteCount());
        runner.clear(totals_.template as<Totals>(), sizeof(Totals));
        vote(runner, job, votes);
        std::vector<VotedLine> lines = findPeaks(runner, job.settings, votes);
        table_ = keepStrongest(lines, job);
        for (const Job::Output& output : job.outputs) {
            if (output.view == &linesView)
                draw(runner, job, lines, output.target);
            else if (output.view == &linesVotesView)
                paintVotes(runner, votes, output);
        }
    }

    void report(const Job& job, Report& report) override
    {
        report.table = table_;
        if (job.wantsReadings)
            report.readings.push_back({&lineCount, static_cast<double>(table_->rowCount())});
    }

    void vote(const Runner& runner, const Job& job, Accumulator votes)
    {
        const auto mask = BitMask::in(bits_, job.size);
        packWhite(runner, job.input(), mask);
        voters_.resize(sizeof(int) * job.size.width * job.size.height);
        int* voters = voters_.template as<int>();
        Totals* totals = totals_.template as<Totals>();
        runner.forEach(mask.grid(), [=] KERNELCAM_SHARED(int column, int y) {
            Word word = mask.at(column, y);
            for (int slot = word != 0 ? sharedAdd(totals->voters, bitCount(word)) : 0; word != 0;
                 word &= word - 1)
                voters[slot++] = y * maxFrameSide + column * wordBits + bitCount(lowestBit(word) - 1);
        });
        // On the CPU one thread has a whole angle, and needs no atomics.
        constexpr int threadsForAnAngle = Runner::isGpu ? 512 : 1;
        const std::array<Vector, lineAngleCount> normals = lineNormals();
        runner.template forEachRun<Runner::isGpu ? 1 : maxFrameSide>(
            {Runner::isGpu ? threadsForAnAngle : maxFrameSide, lineAngleCount},
            [=] KERNELCAM_SHARED(int thread, int angle) {
                const Vector normal = normals[angle];
                // The CPU works out a batch of distances in vectors, and then counts them one by one.
                constexpr int batch = Runner::isGpu ? 1 : 256;
                for (int first = thread, count = totals->voters; first < count;
                     first += batch * threadsForAnAngle) {
                    const int length = lesser(batch, count - first);
                    int distances[batch];
                    for (int i = 0; i < length; ++i) {
                        const unsigned voter = voters[first + i];
                        distances[i] = static_cast<int>(
                            rintf(static_cast<float>(static_cast<int>(voter % maxFrameSide)) * normal.x +
                                  static_cast<float>(static_cast<int>(voter / maxFrameSide)) * normal.y));
                    }
                    int* cells = &votes.at(angle, 0);
                    for (int i = 0; i < length; ++i)
                        threadsForAnAngle > 1 ? sharedAdd(cells[distances[i]], 1) : ++cells[distances[i]];
                }
            });
    }

    // It waits for the GPU, because the host chooses which lines are drawn.
    std::vector<VotedLine> findPeaks(const Runner& runner, const Settings& settings, Accumulator votes)
    {
        peaks_.resize(sizeof(VotedLine) * (votes.reach + 1) * lineAngleCount);
        auto* peaks = peaks_.template as<VotedLine>();
        Totals* totals = totals_.template as<Totals>();
        const int least = settings.whole(linesVotes);
        const Interval angles = settings.range(linesAngles);
        const Point wanted{static_cast<int>(angles.low), static_cast<int>(angles.high)};
        runner.forEach({2 * votes.reach + 1, lineAngleCount}, [=] KERNELCAM_SHARED(int place, int angle) {
            const int rho = place - votes.reach;
            const int own = votes.at(angle, rho);
            if (own <= votes.at(angle, rho - 1) || own < votes.at(angle, rho + 1) ||
                own <= votes.at(angle - 1, rho) || own < votes.at(angle + 1, rho))
                return;
            if (own > sharedLoad(totals->mostVotes))
                sharedMax(totals->mostVotes, own);
            if (own > least && angle >= wanted.x && angle <= wanted.y)
                peaks[sharedAdd(totals->peaks, 1)] = {own, angle, rho};
        });
        std::vector<VotedLine> lines(runner.read(totals).peaks);
        if (!lines.empty())
            runner.copy(lines.data(), peaks, lines.size() * sizeof(VotedLine));
        runner.wait();
        return lines;
    }

    void draw(const Runner& runner, const Job& job, const std::vector<VotedLine>& lines, const Target& target)
    {
        const auto ink = BitMask::in(bits_, job.size);
        runner.clear(ink.words, ink.byteCount());
        if (!lines.empty()) {
            std::vector<LineEnds> all(lines.size());
            std::ranges::transform(lines, all.begin(),
                                   [&](VotedLine line) { return endsOf(line, job.size); });
            ends_.resize(sizeof(LineEnds) * static_cast<std::size_t>(linesCount.max));
            auto* ends = ends_.template as<LineEnds>();
            runner.copy(ends, all.data(), all.size() * sizeof(LineEnds));
            const int steps = greater(job.size.width, job.size.height);
            const int pen = penWidth(job.size);
            runner.forEach({steps + 1, static_cast<int>(all.size())}, [=] KERNELCAM_SHARED(int step,
                                                                                           int line) {
                const float share = static_cast<float>(step) / static_cast<float>(steps);
                const auto between = [share](float from, float to) {
                    return static_cast<int>(rintf(from + (to - from) * share));
                };
                const Point at{between(ends[line].x0, ends[line].x1), between(ends[line].y0, ends[line].y1)};
                ink.fill({at.x - (pen - 1) / 2, at.y - (pen - 1) / 2}, {at.x + pen / 2, at.y + pen / 2});
            });
        }
        const Plane over = job.input(1);
        runner.paint(job.size, target, [=] KERNELCAM_SHARED(int x, int y) {
            return mixed(over.rowOf<Colour>(y)[x], {40, 40, 255}, ink.test(x, y) ? 256 : 0);
        });
    }

    // A row of the view stands for several distances, and shows the greatest of their votes.
    void paintVotes(const Runner& runner, Accumulator votes, const Job::Output& output)
    {
        const Totals* totals = totals_.template as<Totals>();
        const Size size = output.layout.size();
        runner.paint(size, output.target, [=] KERNELCAM_SHARED(int x, int y) {
            const int distances = 2 * votes.reach + 1;
            int most = 0;
            for (int place = y * distances / size.height; place * size.height < (y + 1) * distances; ++place)
                most = greater(most, votes.at(x * lineAngleCount / size.width, place - votes.reach));
            return static_cast<std::uint8_t>(255 * most / greater(totals->mostVotes, 1));
        });
    }

private:
    typename Runner::Buffer bits_;
    typename Runner::Buffer voters_;
    typename Runner::Buffer votes_;
    typename Runner::Buffer totals_;
    typename Runner::Buffer peaks_;
    typename Runner::Buffer ends_;
    std::shared_ptr<const Table> table_;
};

KERNELCAM_GPU_PASS(LinesPass)

} // namespace kernelcam
