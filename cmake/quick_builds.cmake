# Functions that shorten the build, mostly by making the compiler read headers less often.

# For a target whose code spends its time waiting, or inside libraries.
function(optimise_lightly target)
    target_compile_options(${target} PRIVATE $<$<CONFIG:Release>:-O1>)
endfunction()

# Compiles the files of each leaf folder as one unit, so files in one folder must not share a private name.
function(join_by_folder target)
    set_target_properties(${target} PROPERTIES UNITY_BUILD ${KERNELCAM_JOIN} UNITY_BUILD_MODE GROUP)
    get_target_property(sources ${target} SOURCES)
    foreach(source ${sources})
        unit_of(${source} unit)
        set_source_files_properties(${source} PROPERTIES UNITY_GROUP ${unit})
    endforeach()
endfunction()

# The same for .cu files, which CMake cannot join by itself before version 3.31. nvcc takes about ten seconds
# over the headers of any file, so all the passes that have no kernels of their own are one unit. It is made of the
# headers among the files that have a KERNELCAM_GPU_PASS line.
function(add_joined_cuda_sources target)
    set(units passes)
    set(text_of_passes "#define KERNELCAM_MAKES_GPU_PASSES\n#include \"cuda/cuda_runner.cuh\"\n")
    foreach(source ${ARGN})
        unit_of(${source} unit)
        if(source MATCHES "\\.h$")
            file(STRINGS ${source} named_passes REGEX "^KERNELCAM_GPU_PASS")
            if(NOT named_passes)
                continue()
            endif()
            set(unit passes)
        else()
            file(STRINGS ${source} own_code REGEX "__global__|^namespace {")
            if(NOT own_code)
                set(unit passes)
            endif()
        endif()
        list(APPEND units ${unit})
        string(APPEND text_of_${unit} "#include \"${source}\"\n")
    endforeach()
    list(REMOVE_DUPLICATES units)
    foreach(unit ${units})
        file(CONFIGURE OUTPUT Unity/${unit}.cu CONTENT "${text_of_${unit}}" @ONLY)
        target_sources(${target} PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/Unity/${unit}.cu)
    endforeach()
endfunction()

function(unit_of source result)
    cmake_path(GET source PARENT_PATH folder)
    cmake_path(RELATIVE_PATH folder BASE_DIRECTORY ${PROJECT_SOURCE_DIR})
    string(MAKE_C_IDENTIFIER ${folder} unit)
    set(${result} ${unit} PARENT_SCOPE)
endfunction()

# Precompiles the standard headers that nearly every file reads, and any others that are named. The project's
# own headers stay out, because editing one would then rebuild everything. A file with its own level of
# optimisation needs SKIP_PRECOMPILE_HEADERS, or GCC 12 crashes.
function(precompile_headers target)
    if(NOT KERNELCAM_JOIN)
        return()
    endif()
    foreach(header algorithm array atomic chrono cmath condition_variable deque filesystem functional future map
                   memory mutex optional span string thread variant vector ${ARGN})
        target_precompile_headers(${target} PRIVATE "$<$<COMPILE_LANGUAGE:CXX>:<${header}$<ANGLE-R>>")
    endforeach()
endfunction()
