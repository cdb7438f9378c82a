find_package(fmt REQUIRED)
find_package(TBB REQUIRED)
find_package(tomlplusplus REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(Highway REQUIRED IMPORTED_TARGET GLOBAL libhwy)

# Globbed, so that a new filter is one folder and one line in filters/registry.cpp.
file(GLOB_RECURSE sources CONFIGURE_DEPENDS core/*.cpp cpu/*.cpp engine/*.cpp filters/*.cpp)
add_library(kernelcam_gpu STATIC ${sources})
target_include_directories(kernelcam_gpu PUBLIC .)
target_link_libraries(kernelcam_gpu PUBLIC fmt::fmt PRIVATE PkgConfig::Highway TBB::tbb tomlplusplus::tomlplusplus)

foreach(source ${sources})
    file(RELATIVE_PATH name ${CMAKE_CURRENT_SOURCE_DIR} ${source})
    if(name MATCHES "^filters/([a-z0-9_]+)/([a-z0-9_]+)\\.cpp$" AND CMAKE_MATCH_1 STREQUAL CMAKE_MATCH_2)
        string(APPEND includes "#include \"filters/${CMAKE_MATCH_1}/${CMAKE_MATCH_1}.h\"\n")
    endif()
endforeach()
file(CONFIGURE OUTPUT every_filter.h CONTENT "@includes@" @ONLY)

# Built-in presets are compiled in, so that no program has to find them.
file(GLOB presets CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/resources/presets/*.toml)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${presets})
foreach(preset ${presets})
    get_filename_component(name ${preset} NAME_WE)
    file(READ ${preset} text)
    string(APPEND embedded "Example{\"${name}\", R\"toml(${text})toml\"},\n")
endforeach()
file(CONFIGURE OUTPUT built_in_presets.inc CONTENT "@embedded@" @ONLY)
target_include_directories(kernelcam_gpu PRIVATE ${CMAKE_CURRENT_BINARY_DIR})

# These flags let the compiler vectorise roots and choices, and change no result.
file(GLOB_RECURSE pixel_loops CONFIGURE_DEPENDS filters/*_rows.cpp filters/*_cpu.cpp)
set_source_files_properties(${pixel_loops} PROPERTIES COMPILE_OPTIONS
    "$<IF:$<CONFIG:Release>,-O3,-O1>;-fno-math-errno;-fno-trapping-math;-Wno-psabi")

# Highway has these include themselves.
set_source_files_properties(cpu/simd.cpp ${pixel_loops} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
join_by_folder(kernelcam_gpu)

if(KERNELCAM_HAS_CUDA)
    file(GLOB_RECURSE cuda_sources CONFIGURE_DEPENDS cuda/*.cpp *.cu)
    list(FILTER cuda_sources EXCLUDE REGEX "/absent\\.cpp$")
    target_sources(kernelcam_gpu PRIVATE ${cuda_sources})
    string(REPLACE ";" " " architectures "${CMAKE_CUDA_ARCHITECTURES}")
    string(REPLACE "-real" "" architectures "${architectures}")
    target_compile_definitions(kernelcam_gpu PRIVATE KERNELCAM_HAS_CUDA KERNELCAM_CUDA_ARCHITECTURES="${architectures}")
    target_link_libraries(kernelcam_gpu PRIVATE CUDA::cudart_static)
else()
    target_sources(kernelcam_gpu PRIVATE cuda/absent.cpp)
endif()

add_subdirectory(bindings)
