#pragma once

#include <string>

namespace kernelcam::test {

// Returns a kernel from grey to grey. `body` stands on line 7, and `i` is its pixel's index.
inline std::string greyKernel(const std::string& body, const std::string& head = "",
                              const std::string& arguments = "")
{
    return head +
           "\n__global__ void mine(const unsigned char* in, unsigned char* out, int width, int height" +
           arguments +
           ") {\n"
           "int x = blockIdx.x * blockDim.x + threadIdx.x;\nint y = blockIdx.y * blockDim.y + threadIdx.y;\n"
           "if (x >= width || y >= height) return;\nint i = y * width + x;\n" +
           body + "\n}\n";
}

} // namespace kernelcam::test
