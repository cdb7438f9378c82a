find_package(fmt REQUIRED)
find_package(PNG REQUIRED)
find_package(Threads REQUIRED) # A static oneTBB needs this, and does not look for it.
find_package(TBB REQUIRED)
find_package(tomlplusplus REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(Highway REQUIRED IMPORTED_TARGET GLOBAL libhwy)

# Globbed, so that a new filter is one folder and one line in filters/registry.cpp.
file(GLOB_RECURSE sources CONFIGURE_DEPENDS base/*.cpp chain/*.cpp core/*.cpp cpu/*.cpp engine/*.cpp filters/*.cpp
     jpeg/*.cpp params/*.cpp render/*.cpp user_code/*.cpp)
list(FILTER sources EXCLUDE REGEX "/user_code/worker/")
if(WIN32)
    list(FILTER sources EXCLUDE REGEX "_linux\\.cpp$")
else()
    list(FILTER sources EXCLUDE REGEX "_windows\\.cpp$")
endif()
add_library(kernelcam_gpu STATIC ${sources})
target_include_directories(kernelcam_gpu PUBLIC .)
target_link_libraries(kernelcam_gpu PUBLIC fmt::fmt PNG::PNG PRIVATE PkgConfig::Highway TBB::tbb tomlplusplus::tomlplusplus)

foreach(source ${sources})
    file(RELATIVE_PATH name ${CMAKE_CURRENT_SOURCE_DIR} ${source})
    if(name MATCHES "^filters/([a-z0-9_]+)/([a-z0-9_]+)\\.cpp$" AND CMAKE_MATCH_1 STREQUAL CMAKE_MATCH_2)
        string(APPEND includes "#include \"filters/${CMAKE_MATCH_1}/${CMAKE_MATCH_1}.h\"\n")
    endif()
endforeach()
file(CONFIGURE OUTPUT every_filter.h CONTENT "@includes@" @ONLY)

# These files are compiled in, so that no program has to find them.
embed_texts(built_in_presets.inc ${PROJECT_SOURCE_DIR}/resources/presets/*.toml)
embed_texts(gallery_kernels.inc ${PROJECT_SOURCE_DIR}/resources/kernels/*.cu)
embed_texts(compiler_headers.inc user_code/worker/headers/*.h)
target_include_directories(kernelcam_gpu PRIVATE ${CMAKE_CURRENT_BINARY_DIR})

# The reader of a model's file is made while configuring, so that the linter finds it too.
find_program(KERNELCAM_FLATC flatc REQUIRED NO_CMAKE_FIND_ROOT_PATH)
find_path(KERNELCAM_FLATBUFFERS_FOLDER flatbuffers/flatbuffers.h REQUIRED)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS filters/person/tflite.fbs)
execute_process(COMMAND ${KERNELCAM_FLATC} --cpp --scoped-enums -o schema ${CMAKE_CURRENT_SOURCE_DIR}/filters/person/tflite.fbs
                WORKING_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR} COMMAND_ERROR_IS_FATAL ANY)
configure_file(${CMAKE_CURRENT_BINARY_DIR}/schema/tflite_generated.h generated/tflite_generated.h COPYONLY)
target_include_directories(kernelcam_gpu SYSTEM PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/generated ${KERNELCAM_FLATBUFFERS_FOLDER})

# These flags let the compiler vectorise roots and choices, and change no result.
target_compile_options(kernelcam_gpu PRIVATE "$<$<COMPILE_LANGUAGE:CXX>:-fno-math-errno;-fno-trapping-math;-Wno-psabi>")

# The loops over pixels are optimised even in a debugging build, whose tests would otherwise take very long.
target_compile_options(kernelcam_gpu PRIVATE "$<$<COMPILE_LANGUAGE:CXX>:$<IF:$<CONFIG:Release>,-O3,-O1>>")

if(KERNELCAM_HAS_CUDA)
    file(GLOB cuda_host_sources CONFIGURE_DEPENDS cuda/*.cpp)
    list(FILTER cuda_host_sources EXCLUDE REGEX "/absent\\.cpp$")
    target_sources(kernelcam_gpu PRIVATE ${cuda_host_sources})
    string(REPLACE ";" " " architectures "${CMAKE_CUDA_ARCHITECTURES}")
    string(REPLACE "-real" "" architectures "${architectures}")
    target_compile_definitions(kernelcam_gpu PRIVATE KERNELCAM_HAS_CUDA KERNELCAM_CUDA_ARCHITECTURES="${architectures}")
    target_link_libraries(kernelcam_gpu PRIVATE CUDA::cudart_static)
else()
    target_sources(kernelcam_gpu PRIVATE ${CMAKE_CURRENT_SOURCE_DIR}/cuda/absent.cpp)
endif()

# Highway has these files include themselves, so they cannot be joined with others.
file(GLOB_RECURSE highway_sources CONFIGURE_DEPENDS filters/*_rows.cpp)
set_source_files_properties(cpu/simd.cpp ${highway_sources} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
# The macros of windows.h would rename things in its neighbours.
set_source_files_properties(base/system_windows.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
join_by_folder(kernelcam_gpu)
precompile_headers(kernelcam_gpu fmt/format.h fmt/ranges.h)
if(KERNELCAM_HAS_CUDA)
    file(GLOB_RECURSE kernels CONFIGURE_DEPENDS *.cu filters/*.h)
    add_joined_cuda_sources(kernelcam_gpu ${kernels})
endif()

# The worker is found from wherever the program or the library is, so that an installed tree can be moved.
set(worker_folder lib/kernelcam)
file(RELATIVE_PATH from_program ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_PREFIX}/${worker_folder})
file(RELATIVE_PATH from_library ${CMAKE_INSTALL_FULL_LIBDIR} ${CMAKE_INSTALL_PREFIX}/${worker_folder})
target_compile_definitions(kernelcam_gpu PRIVATE KERNELCAM_WORKER_FROM_PROGRAM="${from_program}"
                           KERNELCAM_WORKER_FROM_LIBRARY="${from_library}")

if(NOT WIN32)
    add_subdirectory(user_code/worker)
endif()
add_subdirectory(bindings)
