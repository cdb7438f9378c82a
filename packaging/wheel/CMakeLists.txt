# A wheel must run where the libraries that it was built with are not installed, so it carries them. Only the C
# library's own parts are left to the system.

set_target_properties(kernelcam_c PROPERTIES INSTALL_RPATH "$ORIGIN" INSTALL_RPATH_USE_LINK_PATH OFF)
set_target_properties(kernelcam-worker PROPERTIES INSTALL_RPATH "$ORIGIN/.." INSTALL_RPATH_USE_LINK_PATH OFF)
foreach(target kernelcam_c kernelcam-worker)
    # The older kind of search path also applies to the libraries that those libraries need.
    target_link_options(${target} PRIVATE LINKER:--disable-new-dtags)
endforeach()

# A wheel cannot hold links, so each library is copied under the one name by which it is loaded.
set_target_properties(kernelcam_c PROPERTIES VERSION 1)
install(CODE [[
    file(GET_RUNTIME_DEPENDENCIES LIBRARIES $<TARGET_FILE:kernelcam_c> EXECUTABLES $<TARGET_FILE:kernelcam-worker>
         PRE_EXCLUDE_REGEXES "^ld-linux" "^lib(c|m|dl|rt|pthread)\\.so" RESOLVED_DEPENDENCIES_VAR libraries)
    foreach(library ${libraries})
        cmake_path(GET library FILENAME name)
        file(COPY_FILE ${library} ${CMAKE_INSTALL_PREFIX}/lib/${name})
    endforeach()
    file(REMOVE ${CMAKE_INSTALL_PREFIX}/lib/libkernelcam.so)
]])
