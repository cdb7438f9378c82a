#include "core/image.h"

#include <algorithm>
#include <chrono>
#include <list>

namespace kernelcam {

class ImagePool::Stock {
public:
    // Each buffer has its own list node, so moving it between lists allocates nothing.
    struct Entry {
        explicit Entry(std::size_t bytes) : wantedBytes(bytes), buffer(bytes) {}

        std::size_t wantedBytes;
        HostBuffer buffer;
        std::chrono::steady_clock::time_point returnedAt;
    };
    using Entries = std::list<Entry>;

    Entries::iterator lend(std::size_t bytes)
    {
        Entries expired; // These are freed after the lock is released, because unmapping is slow.
        const std::scoped_lock lock(mutex_);
        const auto fitting = std::ranges::find(idle_, bytes, &Entry::wantedBytes);
        if (fitting == idle_.end())
            lent_.emplace_front(bytes);
        else
            lent_.splice(lent_.begin(), idle_, fitting);
        takeOutExpired(expired);
        return lent_.begin();
    }

    // A long queue may return all its pictures after the pool's last loan, so the limits apply here too.
    void takeBack(Entries::iterator entry)
    {
        Entries expired;
        const std::scoped_lock lock(mutex_);
        entry->returnedAt = std::chrono::steady_clock::now();
        idle_.splice(idle_.begin(), lent_, entry);
        takeOutExpired(expired);
    }

private:
    void takeOutExpired(Entries& expired)
    {
        const auto tooOld = std::chrono::steady_clock::now() - longestIdle;
        while (!idle_.empty() && (idle_.size() > mostIdle || idle_.back().returnedAt < tooOld))
            expired.splice(expired.end(), idle_, std::prev(idle_.end()));
    }

    static constexpr std::chrono::seconds longestIdle{5};
    static constexpr std::size_t mostIdle = 48;

    std::mutex mutex_;
    // The most recently returned buffer comes first, because it is the likeliest to be in a cache.
    Entries idle_;
    Entries lent_;
};

ImagePool::ImagePool() : stock_(std::make_shared<Stock>()) {}

Image ImagePool::acquire(const Layout& layout) const
{
    if (layout.format != PixelFormat::Bgra) // A canvas of several views may be larger than any frame.
        checkFrameSize(layout.size(), "The frame");
    const auto entry = stock_->lend(paddedByteCount(layout));
    return {paddedView(layout, entry->buffer.data()),
            {&entry->buffer, [stock = stock_, entry](HostBuffer*) { stock->takeBack(entry); }}};
}

Image ImagePool::copyOf(const ImageView& image) const
{
    Image copy = acquire(image.layout);
    copyPixels(image, copy);
    return copy;
}

} // namespace kernelcam
