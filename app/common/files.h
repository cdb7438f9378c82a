#pragma once

#include "base/file_reading.h"

#include <cstdint>
#include <filesystem>
#include <span>
#include <string>
#include <utility>

namespace kernelcam {

using Path = std::filesystem::path;

// In place of a file's name, this means standard input or standard output.
inline constexpr const char* standardInputName = "-";
inline constexpr const char* standardOutputName = "-";
inline constexpr const char* standardInputPath = "/dev/stdin";

// Owns a POSIX file descriptor. A negative one is none.
class Descriptor {
public:
    explicit Descriptor(int number = -1) : number_(number) {}
    Descriptor(Descriptor&& other) noexcept : number_(std::exchange(other.number_, -1)) {}
    Descriptor& operator=(Descriptor&& other) noexcept
    {
        std::swap(number_, other.number_);
        return *this;
    }
    ~Descriptor();

    int get() const { return number_; }
    explicit operator bool() const { return number_ >= 0; }

private:
    int number_;
};

std::string systemMessage(int errorNumber);

// All of these throw Error, naming the file and the cause.

// Checks that a file is there, can be read, and is not empty.
void checkReadable(const Path& path);

enum class IfExists : std::uint8_t { Refuse, Replace };

// Returns the canonical form of a path, following any links, whether or not its folders exist yet.
Path resolved(const Path& path);

void writeAll(const Descriptor& file, std::span<const std::uint8_t> bytes, const Path& path);

void writeToStandardOutput(std::string_view bytes);

// The file appears whole or not at all, and one that is replaced survives a failure.
void writeFile(const Path& path, std::string_view bytes, IfExists ifExists);

// Creates the folder if need be, checks that files can be made in it, and clears away any scratch files that
// a killed run has left there.
void prepareFolder(const Path& folder);

} // namespace kernelcam
