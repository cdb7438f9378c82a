#pragma once

#include "record/recorder.h"
#include "support/programs.h"
#include "support/rig.h"

namespace kernelcam::test {

inline std::atomic<std::uintmax_t> freeBytes;
inline std::atomic<bool> diskIsStuck;

// The recorder looks at the disk after each frame, so this can also hold it up.
inline std::filesystem::space_info pretendDisk(const Path& /*folder*/, std::error_code& /*error*/)
{
    EXPECT_TRUE(eventually([] { return !diskIsStuck; }));
    return {1ULL << 40, freeBytes, freeBytes};
}

class Recording : public Sandbox {
protected:
    Recording()
    {
        freeBytes = 1ULL << 39;
        diskIsStuck = false;
    }

    Recorder& record(Rig& rig, RecordingOptions options)
    {
        options.diskSpace = pretendDisk;
        recorder_ = std::make_shared<Recorder>(options, &rig.pipeline().statistics(), rig.pipeline().clock());
        rig.pipeline().attach(recorder_);
        if (options.isTake())
            rig.pipeline().restartAll();
        return *recorder_;
    }

    RecordingStatus finish()
    {
        diskIsStuck = false;
        recorder_->stop();
        recorder_->wait();
        return recorder_->status();
    }

    void recordFor(double seconds)
    {
        const double until = recorder_->status().seconds + seconds;
        ASSERT_TRUE(eventually([&] { return recorder_->status().seconds >= until; }));
    }

private:
    std::shared_ptr<Recorder> recorder_;
};

} // namespace kernelcam::test
