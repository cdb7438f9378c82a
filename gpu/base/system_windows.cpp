#include "base/system.h"

#include <windows.h>

#include <cstdlib>
#include <new>

namespace kernelcam {

std::uint8_t* allocatePages(std::size_t bytes)
{
    void* memory = VirtualAlloc(nullptr, bytes, MEM_RESERVE | MEM_COMMIT, PAGE_READWRITE);
    if (memory == nullptr)
        throw std::bad_alloc();
    return static_cast<std::uint8_t*>(memory);
}

void releasePages(std::uint8_t* pages, std::size_t /*bytes*/)
{
    VirtualFree(pages, 0, MEM_RELEASE);
}

std::size_t spareHostBytes()
{
    MEMORYSTATUSEX status{};
    status.dwLength = sizeof status;
    GlobalMemoryStatusEx(&status);
    return status.ullAvailPhys;
}

bool isForkedChild()
{
    return false;
}

std::filesystem::path homeFolder()
{
    const wchar_t* folder = _wgetenv(L"USERPROFILE");
    return folder != nullptr ? folder : L".";
}

std::filesystem::path userCacheFolder()
{
    const wchar_t* folder = _wgetenv(L"LOCALAPPDATA");
    return folder != nullptr ? folder : L".";
}

std::filesystem::path userSettingsFolder()
{
    const wchar_t* folder = _wgetenv(L"APPDATA");
    return folder != nullptr ? folder : L".";
}

} // namespace kernelcam
