# Languages, warnings and code generation, for every target.

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
set(CMAKE_COMPILE_WARNING_AS_ERROR ${KERNELCAM_WERROR})

# Fused multiply-adds would round differently from one engine to the next.
add_compile_options("$<$<COMPILE_LANGUAGE:CXX>:-Wall;-Wextra;-Wpedantic;-Wshadow;-ffp-contract=off>")

# SVE's vectors have no fixed size and no operators, so ARM processors use NEON.
if(CMAKE_SYSTEM_PROCESSOR STREQUAL aarch64)
    add_compile_definitions("HWY_DISABLED_TARGETS=(HWY_SVE|HWY_SVE2|HWY_SVE_256|HWY_SVE2_128)")
endif()

# On Windows, GCC does not align the stack for wide vectors, so it must not use the instructions that need that.
if(MINGW)
    add_compile_options(-Wa,-muse-unaligned-vector-move)
endif()

set(KERNELCAM_HAS_CUDA OFF)
if(KERNELCAM_CUDA)
    find_program(CMAKE_CUDA_COMPILER nvcc HINTS ENV CUDA_PATH PATHS /usr/local/cuda /opt/cuda PATH_SUFFIXES bin)
endif()
if(KERNELCAM_CUDA AND CMAKE_CUDA_COMPILER)
    execute_process(COMMAND ${CMAKE_CUDA_COMPILER} --version OUTPUT_VARIABLE nvcc_version)
    string(REGEX MATCH "release ([0-9]+\\.[0-9]+)" nvcc_version "${nvcc_version}")
    set(nvcc_version "${CMAKE_MATCH_1}")
    # CMake would stop at an nvcc that cannot compile here, and a build for the CPU is of more use than none.
    if(NOT KERNELCAM_WORKING_NVCC STREQUAL "${CMAKE_CUDA_COMPILER} ${nvcc_version}")
        execute_process(COMMAND ${CMAKE_CUDA_COMPILER} -std=c++20 --extended-lambda
                                -c ${CMAKE_CURRENT_LIST_DIR}/nvcc_probe.cu -o ${PROJECT_BINARY_DIR}/nvcc_probe.o
                        RESULT_VARIABLE nvcc_failed OUTPUT_QUIET ERROR_VARIABLE nvcc_errors)
    endif()
    if(nvcc_version VERSION_LESS 12.0)
        message(WARNING "${CMAKE_CUDA_COMPILER} is CUDA ${nvcc_version}, and Kernelcam needs 12.0 or newer.")
    elseif(nvcc_failed)
        message(WARNING "${CMAKE_CUDA_COMPILER} cannot compile on this system. A newer CUDA may.\n${nvcc_errors}")
    else()
        set(KERNELCAM_HAS_CUDA ON)
        set(KERNELCAM_WORKING_NVCC "${CMAKE_CUDA_COMPILER} ${nvcc_version}" CACHE INTERNAL "It has passed the probe")
    endif()
endif()

if(NOT KERNELCAM_HAS_CUDA)
    message(STATUS "Building without CUDA: Kernelcam will run on the CPU")
    return()
endif()

if(NOT CMAKE_CUDA_ARCHITECTURES AND NOT DEFINED ENV{CUDAARCHS})
    # Machine code for each generation that this nvcc knows. The oldest has PTX too, which serves any other card,
    # but only under a driver that is as new as this nvcc.
    set(architectures 75 80-real 86-real 90-real)
    if(nvcc_version VERSION_LESS 13.0)
        set(architectures 60 61-real 70-real 75-real 80-real 86-real 90-real)
    endif()
    if(CMAKE_SYSTEM_PROCESSOR STREQUAL aarch64)
        list(APPEND architectures 87-real) # This is the Jetson Orin.
    endif()
    if(nvcc_version VERSION_GREATER_EQUAL 12.8)
        list(APPEND architectures 120-real)
    endif()
    set(CMAKE_CUDA_ARCHITECTURES ${architectures} CACHE STRING "CUDA architectures")
endif()
set(CMAKE_CUDA_STANDARD 20)
enable_language(CUDA)
if(CMAKE_VERSION VERSION_LESS 3.25.2) # Debian 12's CMake does not know that nvcc has C++20.
    set(CMAKE_CUDA20_STANDARD_COMPILE_OPTION -std=c++20)
    set(CMAKE_CUDA20_EXTENSION_COMPILE_OPTION -std=c++20)
    list(APPEND CMAKE_CUDA_COMPILE_FEATURES cuda_std_20)
endif()
find_package(CUDAToolkit REQUIRED)
add_compile_options(
    "$<$<COMPILE_LANGUAGE:CUDA>:--expt-relaxed-constexpr;--extended-lambda;-fmad=false;-Wno-deprecated-gpu-targets;-lineinfo;-Xcompiler=-Wall,-Wextra>")
