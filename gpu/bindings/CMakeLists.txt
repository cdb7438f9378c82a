include(CMakePackageConfigHelpers)
include(GenerateExportHeader)

find_path(KERNELCAM_DLPACK_FOLDER dlpack/dlpack.h REQUIRED)

add_library(kernelcam_c SHARED c/frames.cpp c/handles.cpp c/kernelcam.cpp c/python_capsule.cpp c/results.cpp c/tensors.cpp)
target_include_directories(kernelcam_c SYSTEM PRIVATE ${KERNELCAM_DLPACK_FOLDER})
optimise_lightly(kernelcam_c)
generate_export_header(kernelcam_c BASE_NAME kernelcam)
set_target_properties(kernelcam_c PROPERTIES
    OUTPUT_NAME kernelcam EXPORT_NAME kernelcam VERSION 1.0.0 SOVERSION 1
    LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}
    CXX_VISIBILITY_PRESET hidden
    LINK_DEPENDS ${CMAKE_CURRENT_SOURCE_DIR}/c/kernelcam.map
    PUBLIC_HEADER "c/kernelcam.h;${CMAKE_CURRENT_BINARY_DIR}/kernelcam_export.h")
target_include_directories(kernelcam_c PUBLIC
    "$<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/c;${CMAKE_CURRENT_BINARY_DIR}>"
    $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
target_compile_definitions(kernelcam_c PRIVATE KERNELCAM_VERSION="${PROJECT_VERSION}")
target_link_libraries(kernelcam_c PRIVATE kernelcam_gpu)
if(WIN32)
    set_target_properties(kernelcam_c PROPERTIES PREFIX "")
else()
    # The library is never unloaded, because its threads and CUDA's would outlive their code.
    target_link_options(kernelcam_c PRIVATE
        LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/c/kernelcam.map LINKER:-z,nodelete)
endif()
if(NOT CMAKE_CXX_FLAGS MATCHES "-fsanitize") # A sanitizer's functions are in the program that loads the library.
    target_link_options(kernelcam_c PRIVATE LINKER:--no-undefined)
endif()

install(TARGETS kernelcam_c EXPORT Kernelcam)
set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/Kernelcam)
install(EXPORT Kernelcam NAMESPACE Kernelcam:: FILE KernelcamConfig.cmake DESTINATION ${package_folder})
export(EXPORT Kernelcam NAMESPACE Kernelcam:: FILE ${PROJECT_BINARY_DIR}/KernelcamConfig.cmake)
write_basic_package_version_file(${PROJECT_BINARY_DIR}/KernelcamConfigVersion.cmake COMPATIBILITY AnyNewerVersion)
install(FILES ${PROJECT_BINARY_DIR}/KernelcamConfigVersion.cmake DESTINATION ${package_folder})

# Paths between installed files are relative, so that the prefix can be chosen late, or moved.
file(RELATIVE_PATH pkgconfig_to_prefix ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig ${CMAKE_INSTALL_PREFIX})
set(library_folder "\${prefix}/${CMAKE_INSTALL_LIBDIR}")
set(include_flags "-I\${prefix}/${CMAKE_INSTALL_INCLUDEDIR}")
configure_file(c/kernelcam.pc.in kernelcam.pc @ONLY)
block()
    # This one is for programs that use the build folder as it is.
    set(pkgconfig_to_prefix .)
    set(library_folder ${PROJECT_BINARY_DIR})
    set(include_flags "-I${CMAKE_CURRENT_SOURCE_DIR}/c -I${CMAKE_CURRENT_BINARY_DIR}")
    configure_file(c/kernelcam.pc.in ${PROJECT_BINARY_DIR}/kernelcam.pc @ONLY)
endblock()
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/kernelcam.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)

set(KERNELCAM_INSTALL_PYTHONDIR lib/python3/dist-packages CACHE STRING "Where the Python package goes, below the prefix")
set(python_folder ${KERNELCAM_INSTALL_PYTHONDIR}/kernelcam)
foreach(name __init__.py _c_api.py _device.py py.typed)
    configure_file(python/kernelcam/${name} ${PROJECT_BINARY_DIR}/python/kernelcam/${name} COPYONLY)
    install(FILES python/kernelcam/${name} DESTINATION ${python_folder})
endforeach()
file(RELATIVE_PATH python_to_library ${CMAKE_INSTALL_PREFIX}/${python_folder} ${CMAKE_INSTALL_FULL_LIBDIR})
file(GENERATE OUTPUT ${PROJECT_BINARY_DIR}/python/kernelcam/library-folder CONTENT "../..\n")
file(GENERATE OUTPUT library-folder CONTENT "${python_to_library}\n")
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/library-folder DESTINATION ${python_folder})

# A MEX file suits one version of MATLAB or Octave, so users build it.
install(DIRECTORY matlab DESTINATION ${CMAKE_INSTALL_DATADIR}/kernelcam)
