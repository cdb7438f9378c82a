// Has the part of cooperative groups that image kernels use: the block, and its tiles of up to a warp.
#pragma once

// clang-format off
namespace cooperative_groups {
struct thread_block {
    __device__ static void sync() { __syncthreads(); }
    __device__ static unsigned size() { return blockDim.x * blockDim.y * blockDim.z; }
    __device__ static unsigned num_threads() { return size(); }
    __device__ static unsigned thread_rank() { return (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x; }
    __device__ static dim3 thread_index() { return threadIdx; }
    __device__ static dim3 group_index() { return blockIdx; }
    __device__ static dim3 group_dim() { return blockDim; }
};

template <unsigned Size> struct thread_block_tile {
    __device__ static unsigned mask() { return ~0U >> (32 - Size) << thread_block::thread_rank() % 32 / Size * Size; }
    __device__ static unsigned size() { return Size; }
    __device__ static unsigned thread_rank() { return thread_block::thread_rank() % Size; }
    __device__ static unsigned meta_group_rank() { return thread_block::thread_rank() / Size; }
    __device__ static void sync() { __syncwarp(mask()); }
    template <typename T> __device__ static T shfl(T value, int from) { return __shfl_sync(mask(), value, from, Size); }
    template <typename T> __device__ static T shfl_down(T value, int by) { return __shfl_down_sync(mask(), value, by, Size); }
    template <typename T> __device__ static T shfl_up(T value, int by) { return __shfl_up_sync(mask(), value, by, Size); }
    template <typename T> __device__ static T shfl_xor(T value, int bits) { return __shfl_xor_sync(mask(), value, bits, Size); }
};

__device__ inline thread_block this_thread_block() { return {}; }
template <unsigned Size> __device__ thread_block_tile<Size> tiled_partition(thread_block) { return {}; }
template <typename Group> __device__ void sync(const Group& group) { group.sync(); }
} // namespace cooperative_groups
// clang-format on
