// A traced build is compiled as if for ThreadSanitizer, so the compiler calls a function before each access.
// This supplies those functions in place of the sanitizer's library, and passes each access on to the
// checker.
#pragma once
#pragma GCC system_header

// clang-format off
#define KERNELCAM_HOOK extern "C" __attribute__((used, noinline, no_sanitize("thread", "bounds")))
#define KERNELCAM_TRACE(address, bytes, access) \
    if (kernelcam_call != nullptr) kernelcam_call->trace(address, bytes, KernelcamAccess::access, __builtin_return_address(0))
#define KERNELCAM_HOOKS(bytes) \
    KERNELCAM_HOOK void __tsan_read##bytes(void* address) { KERNELCAM_TRACE(address, bytes, Read); } \
    KERNELCAM_HOOK void __tsan_write##bytes(void* address) { KERNELCAM_TRACE(address, bytes, Write); } \
    KERNELCAM_HOOK void __tsan_unaligned_read##bytes(void* address) { KERNELCAM_TRACE(address, bytes, Read); } \
    KERNELCAM_HOOK void __tsan_unaligned_write##bytes(void* address) { KERNELCAM_TRACE(address, bytes, Write); }
KERNELCAM_HOOKS(1) KERNELCAM_HOOKS(2) KERNELCAM_HOOKS(4) KERNELCAM_HOOKS(8) KERNELCAM_HOOKS(16)
KERNELCAM_HOOK void __tsan_read_range(void* address, long bytes) { KERNELCAM_TRACE(address, bytes, Read); }
KERNELCAM_HOOK void __tsan_write_range(void* address, long bytes) { KERNELCAM_TRACE(address, bytes, Write); }
KERNELCAM_HOOK void* __tsan_memcpy(void* to, const void* from, size_t bytes)
{
    KERNELCAM_TRACE(from, bytes, Read);
    KERNELCAM_TRACE(to, bytes, Write);
    for (size_t i = 0; i < bytes; ++i)
        static_cast<char*>(to)[i] = static_cast<const char*>(from)[i];
    return to;
}
KERNELCAM_HOOK void* __tsan_memset(void* to, int value, size_t bytes)
{
    KERNELCAM_TRACE(to, bytes, Write);
    for (size_t i = 0; i < bytes; ++i)
        static_cast<char*>(to)[i] = value;
    return to;
}
KERNELCAM_HOOK void __tsan_init() {}
KERNELCAM_HOOK void __tsan_func_entry(void*) {}
KERNELCAM_HOOK void __tsan_func_exit() {}
KERNELCAM_HOOK void __tsan_atomic_thread_fence(int) {}
KERNELCAM_HOOK void __ubsan_handle_out_of_bounds(void*, void* index) { KERNELCAM_TRACE(nullptr, reinterpret_cast<long>(index), BadIndex); }

// The linker puts these before and after the shared arrays, so that no other memory is near those.
__asm__(".pushsection .tdata,\"awT\",%progbits\n.zero 1\n.popsection\n"
        ".pushsection .tcommon,\"awT\",%nobits\n.zero 65536\n.popsection");

// The checker finds the shared arrays from this one's address.
extern "C" [[gnu::visibility("default")]] void* kernelcam_shared_anchor() { return kernelcam_dynamic_shared; }

template <typename T, typename Change> __attribute__((noinline, no_sanitize("thread"))) T kernelcam_atomically(T* address, Change change, bool isSum = false)
{
    if (isSum) {
        KERNELCAM_TRACE(address, sizeof(T), Sum);
    } else {
        KERNELCAM_TRACE(address, sizeof(T), Atomic);
    }
    const T old = *address;
    *address = change(old);
    return old;
}
// clang-format on
