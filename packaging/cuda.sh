# shellcheck shell=bash
# Finds a CUDA compiler, or fetches one from conda-forge. ./dev sets $root and $build, and then reads this file.
: "${root:?}" "${build:?}"

system_nvcc() {
    local candidate
    for candidate in "$(command -v nvcc)" "${CUDA_PATH:-/usr/local/cuda}/bin/nvcc" /opt/cuda/bin/nvcc; do
        [[ -x $candidate ]] && echo "$candidate" && return
    done
    return 0
}

# Prints the compute capability of this board, such as 87, if it is a Jetson. There, nvidia-smi is missing or
# answers "N/A".
jetson_capability() {
    case $(tr '\0' ' ' 2>/dev/null <"${KERNELCAM_DEVICE_TREE:-/proc/device-tree}/compatible") in
    *nvidia,tegra194*) echo 72 ;;
    *nvidia,tegra234*) echo 87 ;;
    *nvidia,tegra264*) echo 110 ;;
    esac
}

# Prints "DRIVER CAPABILITY", such as "535 61", for each card, with the oldest first. It prints nothing without a
# driver, and 0 for a driver that does not say its version.
nvidia_cards() {
    local board
    board=$(jetson_capability)
    if [[ -n $board ]]; then
        echo "0 $board"
        return
    fi
    nvidia-smi --query-gpu=driver_version,compute_cap --format=csv,noheader 2>/dev/null |
        awk -F ', ' '$2 ~ /^[0-9]+\.[0-9]$/ { sub(/\./, "", $2); print int($1), $2 }' | sort -n -k2 || true
}

# Takes CUDA's major version, the driver and the card's capability. CUDA 13 needs driver 580 and a Turing card or newer.
cuda_suits() {
    (($1 == 12 || ($1 > 12 && $2 >= 580 && $3 >= 75)))
}

# The same, for the nvcc at the given path.
nvcc_suits() {
    local major
    major=$("$1" --version 2>/dev/null | sed -n 's/.*release \([0-9]*\)\..*/\1/p')
    cuda_suits "${major:-0}" "$2" "$3"
}

# Prints CMake's list of architectures for the cards in this computer. Each card gets the newest one that both
# it and the given nvcc know. With no card, it is the oldest that this nvcc knows, whose PTX runs on all later ones.
architectures_for() {
    local known cards capability
    known=$("$1" --list-gpu-code | sed -n 's/^sm_\([0-9]*\)$/\1/p' | sort -n | awk '$1 >= 60')
    cards=$(nvidia_cards | cut -d ' ' -f 2)
    for capability in ${cards:-0}; do
        awk -v card="$capability" 'NR == 1 || $1 <= card { best = $1 } END { print best }' <<<"$known"
    done | sort -nu | paste -sd ';'
}

# Tells whether an nvcc gets through the headers of this system. The probe takes seconds, so a success is remembered.
nvcc_compiles() {
    local tried
    tried="$1 $("$1" --version 2>&1 | xargs) $(g++ --version 2>&1 | xargs)"
    [[ $(cat "$build/working-nvcc" 2>/dev/null) != "$tried" ]] || return 0
    mkdir -p "$build"
    "$1" -std=c++20 --extended-lambda -c "$root/cmake/nvcc_probe.cu" -o "$build/nvcc_probe.o" >/dev/null 2>&1 &&
        echo "$tried" >"$build/working-nvcc"
}

conda_tool() {
    command -v micromamba || command -v mamba || command -v conda
}

# Takes a version of CUDA, such as 12 or 12.0, and prints the path of its nvcc. It needs no root, and fetches each version once.
fetched_nvcc() {
    local prefix=$build/cuda-$1 tool
    if [[ ! -e $prefix/complete ]]; then
        tool=$(conda_tool) || return 1
        agreed "the CUDA $1 compiler will be fetched from conda-forge, into $prefix." || return 1
        rm -rf "$prefix"
        "$tool" create --yes --prefix "$prefix" --override-channels --channel conda-forge \
            "cuda-nvcc-impl=$1" cuda-cudart-static cuda-nvrtc >&2 || return 1
        touch "$prefix/complete"
    fi
    echo "$prefix/bin/nvcc"
}

# Prints an nvcc that suits this computer's card, and fetches one if it must. With no card, or no better choice,
# it prints the computer's own nvcc, if there is one. CMake builds without CUDA if that does not work.
choose_nvcc() {
    local nvcc driver capability major fetched
    nvcc=$(system_nvcc)
    read -r driver capability <<<"$(nvidia_cards)"
    # Without the driver's version, no better choice can be made. On a Jetson, only JetPack's own nvcc works.
    if ((${driver:-0} == 0)) || { [[ -n $nvcc ]] && nvcc_suits "$nvcc" "$driver" "$capability" && nvcc_compiles "$nvcc"; }; then
        echo "$nvcc"
        return
    fi
    if ((driver < 525 || capability < 60)); then
        say "the GPU needs driver 525 and a GTX 10 series card, or newer, so Kernelcam will use the CPU"
        echo "$nvcc"
        return
    fi
    for major in 13 12; do
        if cuda_suits "$major" "$driver" "$capability" && fetched=$(fetched_nvcc "$major") && nvcc_compiles "$fetched"; then
            echo "$fetched"
            return
        fi
    done
    say "no nvcc here suits this card, driver and system, so Kernelcam will use the CPU."
    if conda_tool >/dev/null; then
        say "A newer driver may help: see \"Which CUDA\" in docs/installing.md."
    else
        say "To use the GPU, install micromamba or conda and run this again. It then fetches CUDA, without root."
    fi
    echo "$nvcc"
}
