
find_package(Boost CONFIG REQUIRED COMPONENTS context)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(kernelcam-worker ${sources})
target_include_directories(kernelcam-worker PRIVATE ../..)
target_link_libraries(kernelcam-worker PRIVATE Boost::context Threads::Threads TBB::tbb ${CMAKE_DL_LIBS})
join_by_folder(kernelcam-worker)
add_dependencies(kernelcam_gpu kernelcam-worker)
install(TARGETS kernelcam-worker DESTINATION ${worker_folder} COMPONENT program)

# A sanitizer would catch the very crashes that the worker exists to have, and cannot follow its fibers.
if(CMAKE_CXX_FLAGS MATCHES "-fsanitize")
    target_compile_options(kernelcam-worker PRIVATE -fno-sanitize=all)
    target_link_options(kernelcam-worker PRIVATE -fno-sanitize=all)
endif()

set(cuda_major 12)
if(KERNELCAM_HAS_CUDA)
    set(cuda_major ${CUDAToolkit_VERSION_MAJOR})
    target_compile_definitions(kernelcam-worker PRIVATE KERNELCAM_HAS_CUDA)
    target_include_directories(kernelcam-worker SYSTEM PRIVATE ${CUDAToolkit_INCLUDE_DIRS})
    find_file(KERNELCAM_NVRTC libnvrtc.so.${cuda_major} HINTS ${CUDAToolkit_LIBRARY_DIR} ${CUDAToolkit_BIN_DIR}/../lib)
endif()

if(KERNELCAM_NVRTC)
    file(REAL_PATH ${KERNELCAM_NVRTC} nvrtc)
    cmake_path(GET nvrtc PARENT_PATH nvrtc_folder)
endif()
if(KERNELCAM_INSTALL_NVRTC)
    # NVRTC opens its second library by the name that ends in the toolkit's major and minor versions.
    set(builtins libnvrtc-builtins.so.${CUDAToolkit_VERSION_MAJOR}.${CUDAToolkit_VERSION_MINOR})
    file(REAL_PATH ${nvrtc_folder}/${builtins} builtins_file)
    install(FILES ${nvrtc} DESTINATION ${worker_folder} COMPONENT program RENAME libnvrtc.so.${cuda_major})
    install(FILES ${builtins_file} DESTINATION ${worker_folder} COMPONENT program RENAME ${builtins})
    set(nvrtc_folder "")
endif()
target_compile_definitions(kernelcam-worker PRIVATE KERNELCAM_CUDA_MAJOR="${cuda_major}"
                           KERNELCAM_NVRTC_FOLDER="${nvrtc_folder}")
