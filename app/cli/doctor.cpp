#include "cli/commands.h"
#include "common/desktop.h"
#include "common/folders.h"
#include "run/json_output.h"
#include "sound/microphone.h"
#include "source/camera/camera_list.h"
#include "source/camera/loopback_output.h"
#include "source/camera/v4l2_device.h"
#include "writers/video_encoder.h"

namespace kernelcam {
namespace {

struct Finding {
    std::string name;
    bool ok;
    std::string detail;
    std::string remedy{};
};
using Findings = std::vector<Finding>;

// Errors give their cause in the first sentence, and their remedy after it.
Finding fromError(std::string name, std::string_view message)
{
    const std::size_t end = std::min(message.find(". "), message.size() - 1) + 1;
    return {std::move(name), false, std::string(message.substr(0, end)),
            std::string(message.substr(std::min(end + 1, message.size())))};
}

template <typename Check> Finding attempt(const std::string& name, Check check)
{
    try {
        return {name, true, check()};
    } catch (const Error& error) {
        return fromError(name, error.what());
    }
}

void examineGpu(Findings& findings)
{
    const CudaVersions versions = cudaVersions();
    if (versions.toolkit.empty()) {
        findings.push_back({"build", false, "This build has no CUDA.",
                            "To use an NVIDIA card, install nvcc and build again."});
    } else {
        findings.push_back(
            {"build", true,
             fmt::format("CUDA {}, for the architectures {}", versions.toolkit, versions.architectures)});
        if (versions.driver.empty())
            findings.push_back({"driver", false, "No NVIDIA driver was found.",
                                "If this computer has an NVIDIA card, install its driver."});
        else
            findings.push_back({"driver", true, "It supports CUDA " + versions.driver});
    }
    findings.push_back(attempt("card", [] {
        std::string names;
        for (const GpuInfo& gpu : listGpus())
            names += fmt::format("{}{} (compute capability {})", names.empty() ? "" : ", ", gpu.name,
                                 gpu.architecture);
        return names;
    }));
    const std::string cpu = Engine({.backend = Backend::Cpu}).status().device;
    if (findings.back().ok) {
        findings.push_back(attempt("self-test", [] {
            const Engine engine({.backend = Backend::Cuda});
            return fmt::format("The GPU gives the CPU's bytes, with {} transfers",
                               engine.status().memoryName());
        }));
    } else {
        findings.push_back({"self-test", false, "It was not run, as there is no usable card.",
                            "Everything works on the CPU meanwhile."});
    }
    findings.push_back({"cpu", true, cpu});
}

// A kernel is really compiled and run, so that every stage is tried.
std::string runKernelOn(Backend backend)
{
    Engine engine({.backend = backend});
    const Chain chain = withEdit({}, {.steps = {{"trial", "code"}}});
    const Output output = engine.process(ImagePool().acquire({16, 16, PixelFormat::Bgr}), chain, {"trial"});
    if (const StepReport* refused = output.firstRefusal())
        throw Error(refused->status.reason);
    return fmt::format("Your own kernels compile and run on the {}", backend == Backend::Cpu ? "CPU" : "GPU");
}

void examineCompilers(Findings& findings)
{
    if (std::ranges::find(findings, "self-test", &Finding::name)->ok)
        findings.push_back(attempt("nvrtc", [] { return runKernelOn(Backend::Cuda); }));
    findings.push_back(attempt("compiler", [] { return runKernelOn(Backend::Cpu); }));
}

void examineCameras(Findings& findings)
{
    const std::vector<CameraInfo> cameras = listCameras();
    if (cameras.empty())
        findings.push_back(
            {"camera", false, "No camera is connected.", "Plug one in, or open a file or scene:demo."});
    for (const std::string& message : unlistedCameras())
        findings.push_back(fromError("camera", message));
    for (const CameraInfo& camera : cameras) {
        findings.push_back(attempt("camera", [&] {
            const V4l2Device device(camera.path);
            // This changes nothing, but is refused if the camera is busy.
            device.requestMode(device.grantedMode());
            return fmt::format("{}, with permission to use it; default mode {}", device.label(),
                               formatMode(chooseMode(device.modes(), {}).value_or(Mode{})));
        }));
    }
}

Findings examine()
{
    Findings findings;
    examineGpu(findings);
    examineCompilers(findings);
    examineCameras(findings);
    findings.push_back(attempt("microphone", [] {
        const std::vector<MicrophoneInfo> all = listMicrophones();
        if (all.empty() || all.front().isMonitor)
            throw Error("No microphone is connected. Plug one in to record your voice.");
        return all.front().title;
    }));
    findings.push_back(
        attempt("loopback", [] { return findIdleLoopback().string() + " can be the virtual camera"; }));
    for (const Quality quality : {Quality::Standard, Quality::Lossless})
        findings.push_back(attempt(
            "encoder", [&] { return VideoEncoder({.size = {1280, 720}, .quality = quality}).name(); }));
    if (const auto setting = displaySetting())
        findings.push_back({"display", true, *setting});
    else
        findings.push_back({"display", false, "Neither DISPLAY nor WAYLAND_DISPLAY is set.",
                            "Run the window from a desktop, or use `kernelcam process`."});
    findings.push_back(attempt("log", [] {
        prepareFolder(logFile().parent_path());
        return logFile().string();
    }));
    return findings;
}

} // namespace

int runDoctor(const CommandLine& line)
{
    Json checks = Json::array();
    for (const auto& [name, ok, detail, remedy] : examine()) {
        checks.push_back(
            {{"name", name}, {"ok", ok}, {"detail", detail}, {"remedy", ok ? Json() : Json(remedy)}});
        if (!line.json)
            fmt::print("{:<4}{:<11}{}\n{}", ok ? "ok" : "--", name, detail,
                       ok ? "" : fmt::format("{:15}{}\n", "", remedy));
    }
    if (line.json)
        printJson({{"checks", checks}});
    return exitDone;
}

} // namespace kernelcam
