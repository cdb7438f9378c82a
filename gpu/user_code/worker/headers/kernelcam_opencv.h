// Has the types in which OpenCV hands a GpuMat to a kernel.
#pragma once

// clang-format off
namespace cv::cuda {
template <typename T> struct PtrStep {
    T* data;
    size_t step;

    __device__ T* ptr(int y = 0) const { return (T*)((char*)data + y * step); }
    __device__ T& operator()(int y, int x) const { return ptr(y)[x]; }
    __device__ operator T*() const { return data; }
};
template <typename T> struct PtrStepSz : PtrStep<T> {
    int cols;
    int rows;
};
using PtrStepb = PtrStep<uchar>;
using PtrStepi = PtrStep<int>;
using PtrStepf = PtrStep<float>;
using PtrStepSzb = PtrStepSz<uchar>;
using PtrStepSzi = PtrStepSz<int>;
using PtrStepSzf = PtrStepSz<float>;

template <typename To, typename From> __device__ To saturate_cast(From value)
{
    if (To(0.5) != 0)
        return value;
    const double most = double(~0ULL >> (64 - 8 * sizeof(To) + (To(-1) < 0)));
    return To(fmin(fmax(rint(double(value)), To(-1) < 0 ? -most - 1 : 0.0), most));
}
namespace device { using cuda::saturate_cast; }
} // namespace cv::cuda

namespace cv {
namespace gpu = cuda;
using cuda::saturate_cast;
} // namespace cv
namespace cuda { using namespace cv::cuda; }
using namespace cv::cuda;
// clang-format on
