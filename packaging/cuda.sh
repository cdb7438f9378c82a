# shellcheck shell=bash
# Finds a CUDA compiler, or fetches conda-forge's CUDA 12. Sourced by ./dev, which sets $build.
: "${build:?}"

system_nvcc() {
    local candidate
    for candidate in "$(command -v nvcc)" "${CUDA_PATH:-/usr/local/cuda}/bin/nvcc" /opt/cuda/bin/nvcc; do
        [[ -x $candidate ]] && echo "$candidate" && return
    done
    return 0
}

# Prints "DRIVER CAPABILITY", such as "535 61", for the oldest card; nothing without a driver.
nvidia_card() {
    nvidia-smi --query-gpu=driver_version,compute_cap --format=csv,noheader 2>/dev/null |
        sed -n 's/^\([0-9]*\)\.[0-9.]*, \([0-9]*\)\.\([0-9]\)$/\1 \2\3/p' | sort -n -k2 | head -n 1 || true
}

# CUDA 13 needs driver 580 and a Turing card or newer.
nvcc_suits() {
    local nvcc=$1 driver=$2 capability=$3 major
    major=$("$nvcc" --version 2>/dev/null | sed -n 's/.*release \([0-9]*\)\..*/\1/p')
    ((${major:-0} == 12 || (${major:-0} > 12 && driver >= 580 && capability >= 75)))
}

# Prints CMake's list of architectures for the cards in this computer. Each card gets the newest one that both
# it and the given nvcc know. With no card, it is the oldest that this nvcc knows, whose PTX runs on all later ones.
architectures_for() {
    local known cards capability
    known=$("$1" --list-gpu-code | sed -n 's/^sm_\([0-9]*\)$/\1/p' | sort -n | awk '$1 >= 60')
    cards=$(nvidia-smi --query-gpu=driver_version,compute_cap --format=csv,noheader 2>/dev/null |
        sed -n 's/^[0-9.]*, \([0-9]*\)\.\([0-9]\)$/\1\2/p' || true)
    for capability in ${cards:-0}; do
        awk -v card="$capability" 'NR == 1 || $1 <= card { best = $1 } END { print best }' <<<"$known"
    done | sort -nu | paste -sd ';'
}

conda_tool() {
    command -v micromamba || command -v mamba || command -v conda
}

# Prints the path of its nvcc. It needs no root, and is fetched once.
cuda_12() {
    local prefix=$build/cuda-12 tool
    if [[ ! -e $prefix/complete || ! -e $prefix/lib/libnvrtc.so.12 ]]; then
        tool=$(conda_tool) || return 1
        say "fetching the CUDA 12 compiler from conda-forge, into $prefix"
        rm -rf "$prefix"
        "$tool" create --yes --quiet --prefix "$prefix" --override-channels --channel conda-forge \
            'cuda-nvcc-impl=12' cuda-cudart-static cuda-nvrtc >&2 || return 1
        touch "$prefix/complete"
    fi
    echo "$prefix/bin/nvcc"
}

# Prints the nvcc for this computer's card, or any if it has none, or nothing.
choose_nvcc() {
    local nvcc driver capability
    nvcc=$(system_nvcc)
    read -r driver capability <<<"$(nvidia_card)"
    if [[ -z $driver ]] || { [[ -n $nvcc ]] && nvcc_suits "$nvcc" "$driver" "$capability"; }; then
        echo "$nvcc"
    elif ((driver < 525 || capability < 60)); then
        say "the GPU needs driver 525 and a GTX 10 series card, or newer, so Kernelcam will use the CPU"
        echo "$nvcc"
    elif ! cuda_12; then
        say "no nvcc here suits this card and driver, so Kernelcam will use the CPU. To use the GPU, install"
        say "micromamba or conda and run this again: it then fetches CUDA 12 into the build folder, without root."
        echo "$nvcc"
    fi
}
