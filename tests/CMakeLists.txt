find_package(fmt REQUIRED)
find_package(GTest REQUIRED)

# Tests spend their time in the product's code, so theirs is compiled for a quick build.
string(REPLACE "-O3" "-O0" CMAKE_CXX_FLAGS_RELEASE "${CMAKE_CXX_FLAGS_RELEASE}")

# The C interface is tested with nothing but the library, so that its tests can run wherever the library does.
add_executable(library_tests library/c_api_test.cpp)
target_link_libraries(library_tests PRIVATE kernelcam_c GTest::gmock_main)
if(WIN32)
    return()
endif()

find_package(OpenCV REQUIRED COMPONENTS core imgproc imgcodecs video videoio bgsegm features2d calib3d)
find_package(PkgConfig REQUIRED)
pkg_check_modules(TurboJpeg REQUIRED IMPORTED_TARGET libturbojpeg)

# One precompiled header serves all the tests. It must be compiled as they are, and Qt wants -fPIC.
add_compile_options(-fPIC)
add_compile_definitions(KERNELCAM_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
file(CONFIGURE OUTPUT empty.cpp CONTENT "")
add_library(test_headers OBJECT ${CMAKE_CURRENT_BINARY_DIR}/empty.cpp)
target_include_directories(test_headers SYSTEM PRIVATE ${OpenCV_INCLUDE_DIRS})
target_link_libraries(test_headers PRIVATE GTest::gmock fmt::fmt)
precompile_headers(test_headers fmt/format.h gmock/gmock.h opencv2/imgcodecs.hpp opencv2/imgproc.hpp)

function(add_test_code kind name folder)
    file(GLOB sources CONFIGURE_DEPENDS ${folder}/*.cpp)
    if(kind STREQUAL "PROGRAM")
        add_executable(${name} ${sources})
    else()
        add_library(${name} ${kind} ${sources})
    endif()
    target_include_directories(${name} PUBLIC .)
    target_link_libraries(${name} PUBLIC ${ARGN})
    join_by_folder(${name})
    if(KERNELCAM_JOIN AND kind MATCHES "PROGRAM|STATIC" AND NOT KERNELCAM_FUZZ)
        target_precompile_headers(${name} REUSE_FROM test_headers)
    endif()
endfunction()

add_test_code(PROGRAM gpu_tests gpu kernelcam_gpu PkgConfig::Highway GTest::gmock_main opencv_imgproc opencv_imgcodecs
              opencv_video opencv_videoio opencv_bgsegm opencv_features2d opencv_calib3d PkgConfig::TurboJpeg)
if(NOT KERNELCAM_APP)
    return()
endif()

find_package(nlohmann_json REQUIRED)
find_package(Qt6 REQUIRED COMPONENTS Test)
find_package(ZLIB REQUIRED)

# Shared, so that its ioctl and mmap come before the C library's for OpenCV too.
add_test_code(SHARED fake_camera fake_camera)
add_test_code(MODULE robot robot fake_camera Qt6::Test Qt6::Widgets)
set_target_properties(fake_camera robot PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
add_test_code(STATIC test_support support kernelcam_app GTest::gmock opencv_imgproc opencv_imgcodecs)
add_test_code(STATIC window_support window_support test_support kernelcam_ui Qt6::Test)

add_test_code(PROGRAM app_tests app fake_camera test_support GTest::gmock_main)
add_test_code(PROGRAM ui_tests ui fake_camera window_support)
add_test_code(PROGRAM end_to_end_tests end_to_end test_support nlohmann_json::nlohmann_json opencv_video
              PkgConfig::Stills ZLIB::ZLIB GTest::gmock_main)
target_compile_definitions(end_to_end_tests PRIVATE KERNELCAM_NVCC="$<$<BOOL:${KERNELCAM_HAS_CUDA}>:${CMAKE_CUDA_COMPILER}>")
add_dependencies(end_to_end_tests kernelcam kernelcam_c robot)
add_dependencies(ui_tests kernelcam kernelcam_c)

# It needs the kernel's camera drivers, so `./dev test camera` runs it, and CTest does not.
add_test_code(PROGRAM camera_tests camera window_support)

# CTest gives it a short run, and `./dev test soak` a long one.
add_test_code(PROGRAM soak_tests soak fake_camera window_support opencv_imgcodecs)

if(KERNELCAM_FUZZ)
    add_test_code(PROGRAM fuzz_parsers fuzz kernelcam_app -fsanitize=fuzzer)
else()
    add_test_code(OBJECT fuzz_parsers fuzz kernelcam_app) # Only so that it keeps compiling.
endif()

set(programs gpu_tests library_tests app_tests ui_tests end_to_end_tests soak_tests)
if(CMAKE_CXX_FLAGS MATCHES "-fsanitize")
    # A sanitized program takes a second or two to start and to look for leaks, so each process runs many tests.
    foreach(program ${programs})
        foreach(shard RANGE 3)
            add_test(NAME ${program}.${shard} COMMAND ${program} --gtest_brief=1)
            set_tests_properties(${program}.${shard} PROPERTIES TIMEOUT 900
                                 ENVIRONMENT "GTEST_TOTAL_SHARDS=4;GTEST_SHARD_INDEX=${shard}")
        endforeach()
    endforeach()
    # D-Bus reads its address only once in a process, so the test that starts a bus has one to itself.
    add_test(NAME ui_tests.desktop COMMAND ui_tests --gtest_filter=Desktop.*)
    return()
endif()

include(GoogleTest)
foreach(program ${programs})
    gtest_discover_tests(${program} DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60 NO_PRETTY_VALUES
                         PROPERTIES TIMEOUT 300 LABELS ${program})
endforeach()
