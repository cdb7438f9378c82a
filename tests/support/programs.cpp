#include "support/programs.h"

#include "base/text.h"
#include "support/sandbox.h"

#include <fcntl.h>
#include <opencv2/imgcodecs.hpp>
#include <spawn.h>
#include <sys/wait.h>

#include <csignal>

namespace kernelcam::test {
namespace {

std::string outputOf(const Arguments& arguments)
{
    const Outcome outcome = Child(arguments).wait();
    if (outcome.status != 0)
        throw std::runtime_error(arguments.front() + " failed: " + outcome.err);
    return outcome.out;
}

Path scratchName()
{
    static std::atomic<unsigned> count = 0;
    return ".child-output-" + std::to_string(count++);
}

} // namespace

Child::Child(Arguments arguments) : out_(scratchName()), err_(scratchName())
{
    std::vector<char*> pointers(arguments.size() + 1);
    std::ranges::transform(arguments, pointers.begin(),
                           [](std::string& argument) { return argument.data(); });
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
    posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, out_.c_str(), O_WRONLY | O_CREAT, 0600);
    posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, err_.c_str(), O_WRONLY | O_CREAT, 0600);
    // OpenCV leaves its camera open across exec, and a child that held it would keep the driver busy.
    posix_spawn_file_actions_addclosefrom_np(&actions, STDERR_FILENO + 1);
    const int error = posix_spawnp(&id_, pointers[0], &actions, nullptr, pointers.data(), environ);
    posix_spawn_file_actions_destroy(&actions);
    if (error != 0)
        throw std::system_error(error, std::generic_category(), arguments.front());
}

Child::~Child()
{
    if (id_ > 0) {
        kill(id_, SIGKILL);
        waitpid(id_, nullptr, 0);
    }
    unlink(out_.c_str());
    unlink(err_.c_str());
}

void Child::signal(int number) const
{
    if (id_ > 0)
        kill(id_, number);
}

Outcome Child::wait()
{
    int status = 0;
    waitpid(std::exchange(id_, 0), &status, 0);
    return {WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status), textOf(out_), textOf(err_)};
}

Path buildFolder()
{
    return std::filesystem::read_symlink("/proc/self/exe").parent_path();
}

std::string python()
{
    for (const char* candidate : {"python3", "/usr/bin/python3"}) {
        if (Child({"env", candidate, "-c", "import cv2, numpy"}).wait().status == 0)
            return candidate;
    }
    throw std::runtime_error("No python3 can import cv2. Install python3-opencv.");
}

Arguments words(std::string_view text)
{
    const std::vector<std::string_view> parts = split(trimmed(text), ' ');
    return {parts.begin(), parts.end()};
}

std::string ffmpeg(std::string_view text)
{
    return outputOf(words("ffmpeg -v error -y " + std::string(text)));
}

Footage::Footage(const Path& path) : file("file:" + path.string()) {}

std::string Footage::field(const std::string& entry, const std::string& stream) const
{
    return std::string(trimmed(outputOf({"ffprobe", "-v", "error", "-select_streams", stream, "-show_entries",
                                         entry, "-of", "default=nw=1:nk=1", file})));
}

std::vector<double> Footage::times() const
{
    std::vector<double> times;
    const std::string lines = field("frame=best_effort_timestamp_time");
    for (const std::string_view line : split(lines, '\n'))
        times.push_back(parseNumber(line).value_or(-1));
    return times;
}

std::vector<cv::Mat> Footage::frames(int channels) const
{
    Arguments arguments{"ffmpeg", "-v", "error", "-i", file, "-pix_fmt", channels == 1 ? "gray" : "bgr24"};
    std::ranges::move(
        words("-vsync passthrough -sws_flags accurate_rnd+full_chroma_int+bilinear -c:v bmp -f image2pipe -"),
        std::back_inserter(arguments));
    std::string bytes = outputOf(arguments);
    std::vector<cv::Mat> frames;
    for (std::size_t at = 0; at < bytes.size();) {
        int size = 0;
        std::memcpy(&size, &bytes[at + 2], sizeof size);
        frames.push_back(cv::imdecode(cv::Mat(1, size, CV_8U, &bytes[at]),
                                      channels == 1 ? cv::IMREAD_GRAYSCALE : cv::IMREAD_COLOR));
        at += size;
    }
    return frames;
}

} // namespace kernelcam::test
