#pragma once

#include "common/files.h"

#include <opencv2/core/mat.hpp>
#include <sys/types.h>

// These run other programs, as oracles and as the thing under test. No shell ever sees their arguments.
namespace kernelcam::test {

using Arguments = std::vector<std::string>;

struct Outcome {
    int status; // If a signal ended the program, this is 128 plus that signal.
    std::string out;
    std::string err;
};

class Child {
public:
    explicit Child(Arguments arguments);
    Child(const Child&) = delete;
    Child& operator=(const Child&) = delete;
    ~Child();

    pid_t id() const { return id_; }
    void signal(int number) const;
    Outcome wait();

private:
    Path out_;
    Path err_;
    pid_t id_ = 0;
};

// Returns the folder where the program is built, beside its tests.
Path buildFolder();

// Returns a Python that has OpenCV and NumPy. Throws if there is none.
std::string python();

// Splits at spaces.
Arguments words(std::string_view text);

// Runs `ffmpeg WORDS`, and returns its standard output. Throws if it fails.
std::string ffmpeg(std::string_view text);

// Tells what FFmpeg's own programs make of a video file.
struct Footage {
    explicit Footage(const Path& path);

    std::string field(const std::string& entry,
                      const std::string& stream = "v:0") const; // Such as "stream=pix_fmt".
    double duration() const { return std::stod(field("format=duration")); }
    std::vector<double> times() const;
    std::vector<cv::Mat> frames(int channels = 3) const; // Upright.

    Path file;
};

} // namespace kernelcam::test
