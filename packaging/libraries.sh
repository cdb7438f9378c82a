# shellcheck shell=bash
# Gets the compilers and libraries, from the system's packages or from conda-forge. ./dev sets $root and $build,
# and then reads this file.
: "${root:?}" "${build:?}"

# Says what is about to happen, and fails if someone at a terminal does not agree.
agreed() {
    local answer=
    say "$*"
    [[ -t 0 ]] || return 0
    read -r -p "dev: Go on? [Y/n] " answer || return 1
    [[ -z $answer || $answer == [Yy]* ]]
}

# Runs apt-get as root. It may not remove a package. The variables keep packages from starting or restarting a
# service, under systemd, under System V's init, and through needrestart.
apt_get() {
    local as_root=()
    if ((EUID != 0)); then
        if ! command -v sudo >/dev/null; then
            say "there is no sudo, so run this as root: apt-get $*"
            exit 1
        fi
        as_root=(sudo)
    fi
    "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive SYSTEMD_OFFLINE=1 RUNLEVEL=1 NEEDRESTART_SUSPEND=1 \
        apt-get -qq --no-remove "$@" >&2 </dev/null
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

# Prints the packages of the given groups of packaging/debian-packages.txt.
packages_in() {
    awk -v groups=" $* " 'index(groups, " " $1 " ") && !seen[$2]++ { print $2 }' "$root/packaging/debian-packages.txt"
}

# Prints what apt-get would do to install some packages, with a line that starts with Inst or Remv for each change.
plan_to_install() {
    LC_ALL=C apt-get --simulate --no-install-recommends install "$@"
}

# Takes groups of packaging/debian-packages.txt.
install_packages() {
    local package missing=() plan removed added updated
    [[ -z ${conda_prefix:-} ]] || return 0
    if ! command -v dpkg-query >/dev/null; then
        say "this is not Debian: install what packaging/debian-packages.txt lists, or see docs/installing.md for conda-forge"
        return
    fi
    for package in $(packages_in "$@"); do
        [[ -n $(installed_version "$package") ]] || missing+=("$package")
    done
    ((${#missing[@]})) || return 0

    say "these packages are missing: ${missing[*]}"
    say "refreshing apt's lists, to see what they need"
    apt_get update
    plan=$(plan_to_install "${missing[@]}")
    removed=$(awk '$1 == "Remv" { print $2 }' <<<"$plan" | xargs)
    if [[ -n $removed ]]; then
        say "apt could install them only by removing $removed. Nothing was installed or removed."
        say "To build without changing the system, see \"conda-forge\" in docs/installing.md."
        exit 1
    fi
    # apt gives the present version of a package that it updates, in square brackets.
    added=$(awk '$1 == "Inst" && $3 !~ /^\[/ { print $2 }' <<<"$plan" | sort | xargs)
    updated=$(awk '$1 == "Inst" && $3 ~ /^\[/ { print $2 }' <<<"$plan" | sort | xargs)
    if ! agreed "apt will install: $added.${updated:+ To match them, it will update: $updated.} It will remove nothing."; then
        say "nothing was installed"
        exit 1
    fi
    apt_get install -y --no-install-recommends "${missing[@]}"
}

# Unpacks PulseAudio and PipeWire into build/sound-servers, for the tests. Installing either could take the place of
# the desktop's own sound server.
unpack_sound_servers() {
    local folder=$build/sound-servers wanted package needed=()
    command -v dpkg-query >/dev/null && [[ -z ${conda_prefix:-} ]] || return 0
    mapfile -t wanted < <(packages_in sound)
    [[ $(cat "$folder/complete" 2>/dev/null) != "${wanted[*]}" ]] || return 0

    say "unpacking ${wanted[*]} into $folder. They are not installed, and only the tests use them."
    ((EUID != 0)) || apt_get update
    # A plan for an empty system names all that they need. The servers' own parts must all be of one version, so
    # those are taken even if the system has them.
    for package in $(plan_to_install -o Dir::State::status=/dev/null "${wanted[@]}" | awk '$1 == "Inst" { print $2 }'); do
        [[ -n $(installed_version "$package") && ! $package =~ pulse|pipewire|libspa|wireplumber ]] || needed+=("$package")
    done
    rm -rf "$folder"
    mkdir -p "$folder"
    if ! (cd "$folder" && apt-get download -qq -o APT::Sandbox::User="$(id -un)" "${needed[@]}" >&2); then
        say "they cannot be downloaded. Run \"sudo apt-get update\", and try again."
        exit 1
    fi
    for package in "$folder"/*.deb; do
        dpkg-deb --extract "$package" "$folder"
        rm "$package"
    done
    # Without these plug-ins, PipeWire cannot touch the computer's real sound cards, cameras or headsets.
    rm -rf "$folder"/usr/lib/*/spa-0.2/{alsa,bluez5,libcamera,v4l2}
    echo "${wanted[*]}" >"$folder/complete"
}

# From here on, with_libraries runs commands inside the environment of packaging/environment.yml.
use_conda() {
    conda_prefix=$build/conda-env
    if ! cmp -s "$root/packaging/environment.yml" "$conda_prefix/made-from.yml"; then
        agreed "what packaging/environment.yml lists will be fetched from conda-forge, into $conda_prefix." || exit 1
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
