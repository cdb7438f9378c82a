#include "user_code/worker/fiber_block.h"

#include <algorithm>
#include <boost/context/protected_fixedsize_stack.hpp>

namespace kernelcam {
namespace {

constexpr std::size_t stackBytes = 256 << 10;

struct LentStack {
    boost::context::stack_context stack;

    boost::context::stack_context allocate() const { return stack; }
    static void deallocate(boost::context::stack_context& /*lent*/) {}
};

} // namespace

FiberBlock& FiberBlock::ofThisThread()
{
    thread_local FiberBlock block;
    return block;
}

void FiberBlock::wait(State state, unsigned long long value)
{
    threads_[current_].state = state;
    threads_[current_].value = value;
    boost::context::fiber back = std::move(scheduler_).resume();
    scheduler_ = std::move(back);
}

int FiberBlock::synchronise(int predicate)
{
    FiberBlock& block = ofThisThread();
    block.barriers_[block.current_] = __builtin_return_address(0);
    block.wait(State::AtBarrier, predicate != 0 ? 1 : 0);
    return block.trueCount_;
}

const unsigned long long* FiberBlock::meet(unsigned mask, unsigned long long value, unsigned* present)
{
    FiberBlock& block = ofThisThread();
    block.threads_[block.current_].mask = mask;
    block.wait(State::AtWarp, value);
    *present = block.threads_[block.current_].mask;
    return &block.exchanged_[std::size_t{block.current_} / warpSize * warpSize];
}

// A thread goes on once every lane in its mask has come with the same mask, or has ended. Returns true if any
// did.
bool FiberBlock::releaseWarps(bool waitsForAll)
{
    bool hasReleased = false;
    for (std::size_t first = 0; first < threads_.size(); first += warpSize) {
        const std::span<Thread> lanes =
            std::span(threads_).subspan(first, std::min<std::size_t>(warpSize, threads_.size() - first));
        for (const Thread& leader : lanes) {
            if (leader.state != State::AtWarp)
                continue;
            unsigned present = 0;
            unsigned running = 0;
            for (unsigned lane = 0; lane < lanes.size(); ++lane) {
                present |=
                    lanes[lane].state == State::AtWarp && lanes[lane].mask == leader.mask ? 1U << lane : 0;
                running |= lanes[lane].state != State::Ended ? 1U << lane : 0;
            }
            if (waitsForAll && (leader.mask & running & ~present) != 0)
                continue;
            for (unsigned lane = 0; lane < warpSize; ++lane) {
                if ((present >> lane & 1) != 0) {
                    exchanged_[first + lane] = lanes[lane].value;
                    lanes[lane].mask = present;
                    lanes[lane].state = State::Ready;
                } else if ((running >> lane & 1) == 0) {
                    exchanged_[first + lane] = 0;
                }
            }
            hasReleased = true;
            if (observer_ != nullptr)
                observer_->noteWarpMet(first / warpSize);
        }
    }
    return hasReleased;
}

void FiberBlock::releaseBarrier()
{
    if (observer_ != nullptr)
        observer_->noteBarrier(barriers_);
    trueCount_ = 0;
    for (Thread& thread : threads_) {
        if (thread.state == State::AtBarrier) {
            trueCount_ += static_cast<int>(thread.value);
            thread.state = State::Ready;
        }
    }
}

void FiberBlock::run(KernelcamEntry* entry, KernelcamCall call, Observer* observer)
{
    const unsigned count = call.blockSize[0] * call.blockSize[1] * call.blockSize[2];
    while (stacks_.size() < count) {
        stacks_.push_back(boost::context::protected_fixedsize_stack(stackBytes).allocate());
        // Stacks that all began at the start of a page would fight over the same few lines of the cache.
        const std::size_t stagger = stacks_.size() % 16 * 256;
        stacks_.back().sp = static_cast<char*>(stacks_.back().sp) - stagger;
        stacks_.back().size -= stagger;
    }
    call.synchronise = synchronise;
    call.meet = meet;
    observer_ = observer;
    barriers_.assign(count, nullptr);
    exchanged_.assign(count + warpSize, 0);
    threads_.clear();
    for (unsigned thread = 0; thread < count; ++thread) {
        threads_.push_back({{std::allocator_arg, LentStack{stacks_[thread]},
                             [this, entry, &call, thread](boost::context::fiber&& from) {
                                 scheduler_ = std::move(from);
                                 entry(&call, thread, thread + 1);
                                 threads_[thread].state = State::Ended;
                                 barriers_[thread] = nullptr;
                                 return std::move(scheduler_);
                             }}});
    }
    const auto anyIs = [this](State state) {
        return std::ranges::find(threads_, state, &Thread::state) != threads_.end();
    };
    while (anyIs(State::Ready)) {
        for (current_ = 0; current_ < count; ++current_) {
            if (threads_[current_].state != State::Ready)
                continue;
            if (observer != nullptr)
                observer->noteTurn(current_);
            threads_[current_].fiber = std::move(threads_[current_].fiber).resume();
        }
        // A mask may name lanes that are waiting somewhere else. A GPU might hang there, and here they are
        // let go.
        if (!releaseWarps(true) && !releaseWarps(false) && anyIs(State::AtBarrier))
            releaseBarrier();
    }
}

} // namespace kernelcam
