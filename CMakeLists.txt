cmake_minimum_required(VERSION 3.25)
project(Kernelcam VERSION 3.0.0 LANGUAGES C CXX)

option(KERNELCAM_APP "Build the program; without it, the library needs no Qt, OpenCV or FFmpeg" ON)
option(KERNELCAM_CUDA "Build the CUDA engine, if nvcc is found" ON)
option(KERNELCAM_INSTALL_NVRTC "Install a copy of NVRTC, for computers that have no CUDA toolkit" OFF)
option(KERNELCAM_WERROR "Treat warnings as errors" OFF)
option(KERNELCAM_FUZZ "Link the fuzzer, which needs clang" OFF)
option(KERNELCAM_JOIN "Join each folder's files and precompile headers; an editor's tools want this off" ON)
option(BUILD_TESTING "Build the tests" ON)

if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()

include(GNUInstallDirs)
include(cmake/compilers.cmake)
include(cmake/embed.cmake)
include(cmake/quick_builds.cmake)

# An installed copy still finds libraries that are not the system's, such as conda's.
set(CMAKE_INSTALL_RPATH_USE_LINK_PATH ON)

# Each target shows only its own folder and those before it, so a wrong include fails to compile.
add_subdirectory(gpu)
if(SKBUILD)
    add_subdirectory(packaging/wheel)
endif()
if(KERNELCAM_APP)
    add_subdirectory(app)
    add_subdirectory(ui)
    add_subdirectory(resources)
endif()

if(BUILD_TESTING)
    enable_testing()
    add_subdirectory(tests)
endif()
