find_package(CLI11 REQUIRED)
find_package(nlohmann_json REQUIRED)
# OpenCV 5 refuses a request for 4.6 or newer, so the version is checked here.
find_package(OpenCV REQUIRED COMPONENTS core imgproc imgcodecs video videoio features2d calib3d OPTIONAL_COMPONENTS bgsegm optflow)
if(OpenCV_VERSION VERSION_LESS 4.6)
    message(FATAL_ERROR "This is OpenCV ${OpenCV_VERSION}, and Kernelcam needs 4.6 or newer.")
endif()
find_package(Qt6 6.4 REQUIRED COMPONENTS Gui GLOBAL)
find_package(spdlog REQUIRED)
find_package(tomlplusplus REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(FFmpeg REQUIRED IMPORTED_TARGET GLOBAL libavformat libavcodec libavutil libswscale libswresample)
pkg_check_modules(Pulse REQUIRED IMPORTED_TARGET libpulse)
pkg_check_modules(Jpeg REQUIRED IMPORTED_TARGET GLOBAL libjpeg)
pkg_check_modules(Stills REQUIRED IMPORTED_TARGET GLOBAL libtiff-4 libwebpdemux libwebp libexif libheif lcms2)
pkg_check_modules(GStreamer IMPORTED_TARGET GLOBAL gstreamer-1.0>=1.18)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
add_library(kernelcam_app STATIC ${sources})
set_target_properties(kernelcam_app PROPERTIES AUTOMOC ON)
embed_texts(project_files.inc ${PROJECT_SOURCE_DIR}/resources/project/*.in)
embed_texts(built_in_shows.inc ${PROJECT_SOURCE_DIR}/resources/shows/*.toml)
target_include_directories(kernelcam_app PUBLIC . PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(kernelcam_app
    PUBLIC kernelcam_gpu opencv_core Qt6::Gui PkgConfig::FFmpeg
    PRIVATE CLI11::CLI11 nlohmann_json::nlohmann_json opencv_imgproc opencv_imgcodecs opencv_videoio
            PkgConfig::Stills PkgConfig::Jpeg PkgConfig::Pulse spdlog::spdlog tomlplusplus::tomlplusplus)
if(GStreamer_FOUND)
    target_link_libraries(kernelcam_app PRIVATE PkgConfig::GStreamer)
    target_compile_definitions(kernelcam_app PRIVATE KERNELCAM_HAS_GSTREAMER)
endif()

# The benchmark's peers. Two of them are in OpenCV's extra modules, which it can do without.
target_link_libraries(kernelcam_app PRIVATE opencv_video opencv_features2d opencv_calib3d
                      $<TARGET_NAME_IF_EXISTS:opencv_bgsegm> $<TARGET_NAME_IF_EXISTS:opencv_optflow>)

# Only these files loop over pixels. The rest is compiled for a quick build, as it takes no time to run.
optimise_lightly(kernelcam_app)
set_source_files_properties(source/scene/harbour.cpp source/scene/turntable.cpp
                            source/video/tone_mapper.cpp
                            PROPERTIES COMPILE_OPTIONS $<IF:$<CONFIG:Release>,-O3,-O1> SKIP_PRECOMPILE_HEADERS ON)
target_compile_definitions(kernelcam_app PRIVATE KERNELCAM_VERSION="${PROJECT_VERSION}")
target_compile_definitions(kernelcam_app PUBLIC QT_NO_KEYWORDS)
join_by_folder(kernelcam_app)
precompile_headers(kernelcam_app fmt/format.h fmt/ranges.h nlohmann/json.hpp opencv2/core.hpp opencv2/imgproc.hpp)

# Some builds of spdlog bring a fmt of their own, which cannot share a unit with ours.
set_source_files_properties(common/log.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON SKIP_PRECOMPILE_HEADERS ON)
