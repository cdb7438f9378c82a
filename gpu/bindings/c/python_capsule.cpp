// This is a part of the Python package, and not of the C interface. A capsule's destructor cannot be written
// with ctypes, because Python may destroy a capsule while an exception is being raised, when no Python code
// may run.
#include "kernelcam_export.h"

#include <atomic>
#include <dlpack/dlpack.h>

namespace {

// The library is not linked with Python, so the package hands over PyCapsule_IsValid and
// PyCapsule_GetPointer.
using IsValid = int (*)(void* capsule, const char* name);
using GetPointer = void* (*)(void* capsule, const char* name);
using Destructor = void (*)(void* capsule);

std::atomic<IsValid> capsuleIsValid = nullptr;
std::atomic<GetPointer> pointerInCapsule = nullptr;

// A consumer renames the capsule, and from then on the tensor is that consumer's to delete.
void deleteIfUnused(void* capsule)
{
    if (capsuleIsValid.load()(capsule, "dltensor") != 0) {
        auto* tensor = static_cast<DLManagedTensor*>(pointerInCapsule.load()(capsule, "dltensor"));
        tensor->deleter(tensor);
    }
}

} // namespace

// NOLINTNEXTLINE(readability-identifier-naming): the library exports only names of this form.
extern "C" KERNELCAM_EXPORT Destructor kernelcam_python_capsule_destructor(IsValid isValid,
                                                                           GetPointer getPointer)
{
    capsuleIsValid = isValid;
    pointerInCapsule = getPointer;
    return deleteIfUnused;
}
