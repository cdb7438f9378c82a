#pragma once

#include "user_code/worker/headers/kernelcam_call.h"

#include <array>
#include <boost/context/fiber.hpp>
#include <span>
#include <vector>

namespace kernelcam {

// Runs a block whose threads wait for each other. Each is a fiber, and they take turns from one barrier or
// one exchange within a warp to the next.
class FiberBlock {
public:
    static constexpr unsigned warpSize = 32;

    // The checker watches a block through this.
    class Observer {
    public:
        Observer() = default;
        Observer(const Observer&) = delete;
        Observer& operator=(const Observer&) = delete;
        virtual ~Observer() = default;

        virtual void noteTurn(unsigned thread) = 0;
        virtual void noteWarpMet(unsigned warp) = 0;
        // `barriers` has the instruction at which each thread waits, or null for a thread that has ended.
        virtual void noteBarrier(std::span<const void* const> barriers) = 0;
    };

    // Each thread of the processor has its own.
    static FiberBlock& ofThisThread();

    void run(KernelcamEntry* entry, KernelcamCall call, Observer* observer = nullptr);

private:
    enum class State : std::uint8_t { Ready, AtBarrier, AtWarp, Ended };
    struct Thread {
        boost::context::fiber fiber{};
        State state = State::Ready;
        unsigned mask = 0; // Once its warp has met, this says which lanes were there.
        unsigned long long value = 0;
    };

    static int synchronise(int predicate);
    static const unsigned long long* meet(unsigned mask, unsigned long long value, unsigned* present);
    void wait(State state, unsigned long long value);
    bool releaseWarps(bool waitsForAll);
    void releaseBarrier();

    std::vector<boost::context::stack_context> stacks_;
    std::vector<Thread> threads_;
    std::vector<const void*> barriers_;
    std::vector<unsigned long long> exchanged_;
    boost::context::fiber scheduler_;
    Observer* observer_ = nullptr;
    unsigned current_ = 0;
    int trueCount_ = 0;
};

} // namespace kernelcam
