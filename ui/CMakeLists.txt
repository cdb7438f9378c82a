find_package(Qt6 6.4 REQUIRED COMPONENTS DBus Widgets GLOBAL)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
list(FILTER sources EXCLUDE REGEX "/main\\.cpp$")
add_library(kernelcam_ui STATIC ${sources})
target_include_directories(kernelcam_ui PUBLIC .)
target_link_libraries(kernelcam_ui PUBLIC kernelcam_app Qt6::DBus Qt6::Widgets)
target_compile_definitions(kernelcam_ui PRIVATE KERNELCAM_VERSION="${PROJECT_VERSION}")
optimise_lightly(kernelcam_ui)
join_by_folder(kernelcam_ui)
precompile_headers(kernelcam_ui fmt/format.h QAction QApplication QBoxLayout QDialog QLabel QMenu QPainter QTimer
                   QToolButton qevent.h)

add_executable(kernelcam main.cpp)
target_link_libraries(kernelcam PRIVATE kernelcam_ui)
optimise_lightly(kernelcam)
install(TARGETS kernelcam COMPONENT program)
