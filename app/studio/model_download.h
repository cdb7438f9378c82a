#pragma once

#include "chain/chain.h"
#include "common/notices.h"

#include <QObject>
#include <thread>

namespace kernelcam {

// Fetches the person step's model into the user's cache, once the user has agreed.
// Threads: the GUI's.
class ModelDownload final : public QObject {
    Q_OBJECT

public:
    explicit ModelDownload(Notices& notices) : notices_(notices) {}

    static std::string address(); // KERNELCAM_MODEL_URL may name a mirror.
    static bool isNeededFor(const Chain& chain, const Views& views);

    void start();
    bool isRunning() const { return isRunning_; }

Q_SIGNALS:
    void changed();
    void arrived();

private:
    Notices& notices_;
    bool isRunning_ = false;
    std::jthread worker_;
};

} // namespace kernelcam
