#include "base/text.h"
#include "common/new_file.h"
#include <atomic>
#include <charconv>
#include <csignal>
#include <fcntl.h>
#include <fmt/format.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

namespace kernelcam {
namespace {

constexpr std::string_view scratchStart = ".kernelcam-";
constexpr std::string_view scratchEnd = ".part";

Descriptor createExclusively(const Path& path, mode_t mode = 0666)
{
    return Descriptor(open(path.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, mode));
}

} // namespace

NewFile::NewFile(Path path, IfExists ifExists, IfUnfinished ifUnfinished)
    : path_(std::move(path)), target_(resolved(path_)), ifUnfinished_(ifUnfinished)
{
    // A name such as /dev/stdout resolves to nothing that can be opened, so it is tried as it was given.
    struct stat old{};
    const bool isOpenable = stat(path_.c_str(), &old) == 0;
    if (ifExists == IfExists::Refuse || (!isOpenable && stat(target_.c_str(), &old) != 0)) {
        file_ = createExclusively(target_);
    } else if (!S_ISREG(old.st_mode) || old.st_nlink == 0) {
        isOrdinary_ = false;
        file_ = Descriptor(open((isOpenable ? path_ : target_).c_str(), O_WRONLY | O_CLOEXEC));
    } else if (access(target_.c_str(), W_OK) == 0) {
        openStandIn();
        if (file_)
            fchmod(file_.get(), old.st_mode & 0777);
    }
    if (!file_)
        failOnFile("create", path_, errno);
}

void NewFile::openStandIn()
{
    static std::atomic<unsigned> scratchCount = 0;
    for (int number = 1; !file_ && (number == 1 || errno == EEXIST); ++number) {
        const std::string name =
            ifUnfinished_ == IfUnfinished::Discard
                ? fmt::format("{}{}-{}{}", scratchStart, getpid(), scratchCount++, scratchEnd)
                : fmt::format("{:.200} (unfinished{}){}", target_.stem().string(),
                              number == 1 ? "" : fmt::format(" {}", number), target_.extension().string());
        standIn_ = target_.parent_path() / name;
        file_ = createExclusively(standIn_, 0600);
    }
    if (file_)
        flock(file_.get(), LOCK_EX | LOCK_NB);
}

NewFile::~NewFile()
{
    struct stat own{};
    if (isFinished_ || !isOrdinary_ || fstat(file_.get(), &own) != 0 || own.st_nlink == 0)
        return;
    if (std::error_code ignored; ifUnfinished_ == IfUnfinished::Discard || own.st_size == 0)
        std::filesystem::remove(std::filesystem::read_symlink(handle(), ignored), ignored);
}

Path NewFile::handle() const
{
    return fmt::format("/proc/self/fd/{}", file_.get());
}

Path NewFile::place() const
{
    if (!isOrdinary_)
        return {};
    if (struct stat own{}; fstat(file_.get(), &own) == 0 && own.st_nlink == 0)
        throw Error(fmt::format("{} or its folder was deleted while it was being written, so it is lost.",
                                inQuotes(path_.string())));
    std::error_code error;
    const Path now = std::filesystem::read_symlink(handle(), error);
    return !error ? now : standIn_.empty() ? target_ : standIn_;
}

void NewFile::finish()
{
    // If someone has renamed the file meanwhile, it keeps the name that they gave it.
    const Path now = place();
    if (standsBesideOldFile() && now.filename() == standIn_.filename()) {
        // Some file systems report a full disk only now, and the old file must outlive that too.
        const bool isOnDisk = ifUnfinished_ == IfUnfinished::Discard || fdatasync(file_.get()) == 0;
        if (!isOnDisk || rename(now.c_str(), (now.parent_path() / target_.filename()).c_str()) != 0)
            failOnFile("replace", path_, errno);
    }
    standIn_.clear();
    isFinished_ = true;
}

void NewFile::clearScratchFiles(const Path& folder)
{
    std::error_code ignored;
    for (const auto& entry : std::filesystem::directory_iterator(folder, ignored)) {
        const std::string name = entry.path().filename().string();
        if (!name.starts_with(scratchStart) || !name.ends_with(scratchEnd))
            continue;
        // The lock shows whether a writer on another computer, or in another container, is still alive.
        pid_t writer = 0;
        std::from_chars(name.data() + scratchStart.size(), name.data() + name.size(), writer);
        const Descriptor file(open(entry.path().c_str(), O_RDWR | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC));
        if (writer > 0 && kill(writer, 0) != 0 && errno == ESRCH && file &&
            flock(file.get(), LOCK_EX | LOCK_NB) == 0)
            unlink(entry.path().c_str());
    }
}

} // namespace kernelcam
