# shellcheck shell=bash
# Gets the compilers and libraries, from the system's packages or from conda-forge. ./dev sets $root and $build,
# and then reads this file.
: "${root:?}" "${build:?}"

# Runs apt-get as root.
apt_get() {
    local as_root=()
    if ((EUID != 0)); then
        if ! command -v sudo >/dev/null; then
            say "there is no sudo, so run this as root: apt-get $*"
            exit 1
        fi
        as_root=(sudo)
    fi
    "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get -qq "$@" >&2
}

# Prints the version of a package that is installed, or nothing.
installed_version() {
    dpkg-query -W -f '${db:Status-Status} ${Version}\n' "$1" 2>/dev/null | sed -n 's/^installed //p' | head -n 1 || true
}

# Prints the version of a package that apt-get would install, or nothing.
offered_version() {
    LC_ALL=C apt-cache policy "$1" | sed -n 's/^ *Candidate: \([0-9].*\)/\1/p' | head -n 1
}

# Prints the first package that this system does not have in a new enough version, or nothing. It installs nothing.
outdated_package() {
    local package oldest
    command -v dpkg-query >/dev/null || return 0
    while read -r _ package oldest; do
        [[ -n $oldest ]] || continue
        dpkg --compare-versions "$(installed_version "$package")" ge "$oldest" && continue
        [[ -n $(offered_version ninja-build) ]] || apt_get update # A fresh system has no lists of packages yet.
        if ! dpkg --compare-versions "$(offered_version "$package")" ge "$oldest"; then
            echo "$package ${oldest#*:}"
            return
        fi
    done < <(grep '^build ' "$root/packaging/debian-packages.txt")
}

# Takes groups of packaging/debian-packages.txt.
install_packages() {
    local group package missing=()
    [[ -z ${conda_prefix:-} ]] || return 0
    if ! command -v dpkg-query >/dev/null; then
        say "this is not Debian: install what packaging/debian-packages.txt lists, or see docs/installing.md for conda-forge"
        return
    fi
    while read -r group package _; do
        [[ " $* " != *" $group "* || -n $(installed_version "$package") ]] || missing+=("$package")
    done <"$root/packaging/debian-packages.txt"
    ((${#missing[@]})) || return 0

    say "installing ${missing[*]}"
    apt_get update
    apt_get install -y --no-install-recommends "${missing[@]}"
}

# From here on, with_libraries runs commands inside the environment of packaging/environment.yml.
use_conda() {
    conda_prefix=$build/conda-env
    if ! cmp -s "$root/packaging/environment.yml" "$conda_prefix/made-from.yml"; then
        say "fetching compilers and libraries from conda-forge, into $conda_prefix"
        rm -rf "$conda_prefix"
        "$(conda_tool)" env create --yes --prefix "$conda_prefix" --file "$root/packaging/environment.yml" >&2
        cp "$root/packaging/environment.yml" "$conda_prefix/made-from.yml"
    fi
}

# Turns to conda-forge if the system's own libraries are too old.
choose_libraries() {
    local outdated
    outdated=$(outdated_package)
    [[ -n $outdated ]] || return 0
    if ! conda_tool >/dev/null; then
        say "Kernelcam needs $outdated or newer, which this system does not offer. Nothing was installed."
        say "Install micromamba or conda, and run this again. It then builds with conda-forge's libraries, without root."
        exit 1
    fi
    use_conda
}

# Runs a command where the chosen compilers and libraries are found.
with_libraries() {
    if [[ -n ${conda_prefix:-} ]]; then
        "$(conda_tool)" run --prefix "$conda_prefix" "$@"
    else
        "$@"
    fi
}
