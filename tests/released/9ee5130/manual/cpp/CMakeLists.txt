cmake_minimum_required(VERSION 3.16)
project(Edges LANGUAGES CXX)

find_package(Kernelcam REQUIRED)
find_package(OpenCV REQUIRED COMPONENTS core imgcodecs)

add_executable(edges edges.cpp)
target_link_libraries(edges PRIVATE Kernelcam::kernelcam opencv_core opencv_imgcodecs)
