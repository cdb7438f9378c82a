# All that `pip install .` needs, from conda-forge.
name: kernelcam-library
channels:
  - conda-forge
  - nodefaults
dependencies:
  - cxx-compiler
  - c-compiler
  - cuda-nvcc 12.*
  - cuda-cudart-static
  - cuda-nvrtc
  - cmake
  - ninja
  - pkg-config
  - dlpack
  - flatbuffers
  - fmt
  - libboost-devel
  - libhwy
  - libpng
  - zlib
  - tbb-devel
  - tomlplusplus
  - python
  - pip
  - numpy
  - scikit-build-core
