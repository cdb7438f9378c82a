# Builds and tests Kernelcam with conda-forge alone: for other distributions, for cards that CUDA 13
# has dropped, and for getting nvcc without root. docs/installing.md has the commands.
name: kernelcam
channels:
  - conda-forge
  - nodefaults
dependencies:
  - sysroot_linux-64 2.28  # What is built runs with any C library from this version on.
  - cxx-compiler
  - c-compiler
  - cuda-nvcc 12.*
  - cuda-cudart-static
  - cuda-nvrtc
  - cmake
  - ninja
  - pkg-config
  - qt6-main
  - libgl-devel
  - libopencv 4.*  # OpenCV 5 has renamed modules that the benchmark uses.
  - ffmpeg
  - pulseaudio-client
  - libjpeg-turbo
  - libpng
  - zlib
  - libtiff
  - libwebp-base
  - libexif
  - libheif
  - lcms2
  - dlpack
  - flatbuffers
  - libboost-devel
  - libhwy
  - tbb-devel
  - fmt
  - spdlog
  - cli11
  - tomlplusplus
  - nlohmann_json
  # For the tests and the Python binding
  - gtest
  - gmock
  - dbus
  - python
  - numpy
  - py-opencv
