#pragma once

#include "source/camera/camera_list.h"
#include "source/source_spec.h"

namespace kernelcam {

// Holds all that survives an unplugging: which camera is meant, and the mode and the controls that it is to
// have.
// Threads: the capture thread alone.
class CameraSession {
public:
    explicit CameraSession(const SourceSpec& spec);

    // Returns where the camera is now. Throws SourceUnavailable if it has gone.
    const Path& locate();
    // Returns the camera's id, and then its aliases. The list is empty if the node is no camera that we know.
    const std::vector<std::string>& ids() const { return ids_; }

    // Call this when the camera is lost. If another camera with the same serial number is plugged in now, it
    // is a twin, and from then on only the port tells the two apart.
    void lookForTwin();

    // Throws UsageError if the camera lacks the mode that was asked for, unless it has worked before.
    Mode chooseFrom(const std::vector<Mode>& modes, const std::string& label, const SourceContext& context);
    void noteWorking(const Mode& mode);

    ControlValues& controls() { return controls_; }

private:
    Path path_;
    std::string id_;
    std::string portId_;
    std::string name_;
    std::vector<std::string> ids_;
    CameraMemories remembered_; // These are kept until it is known which camera this is.
    Mode asked_;
    Mode preferred_; // This is the first mode that worked, or before that the remembered one.
    bool hasWorked_ = false;
    ControlValues controls_;
};

} // namespace kernelcam
