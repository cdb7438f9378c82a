# shellcheck shell=bash
# Completes from what the program itself lists, so that it cannot go out of date.

# Prints the names under one heading of `kernelcam params`.
_kernelcam_listed() {
    "$1" params | sed -n "/^$2/,/^[A-Z]/s/^  \([a-z][^ ]*\).*/\1/p"
}

_kernelcam() {
    local program=$1 typed=$2 previous=$3 command=() words files=false
    case ${COMP_WORDS[1]} in
    process | check | devices | params | bench | doctor) ((COMP_CWORD > 1)) && command=("${COMP_WORDS[1]}") ;;
    esac
    case $previous in
    --set)
        words=$(_kernelcam_listed "$program" Parameters, | sed 's/$/=/')
        compopt -o nospace 2>/dev/null
        ;;
    --views) words=$(compgen -P "${typed%"${typed##*,}"}" -W "$(_kernelcam_listed "$program" Views)") ;;
    --preset) words=$(_kernelcam_listed "$program" Built-in) files=true ;;
    --show) words="tour booth" files=true ;;
    --backend) words="auto cuda cpu" ;;
    --deinterlace) words="auto off" ;;
    --memory) words="zero-copy copy" ;;
    --quality) words="small standard high lossless" ;;
    --workload) words="edges edges-yuyv edges-nv12 mog mog2 gmg fgd flow flow-fast flow-accurate detect match jpeg" ;;
    =) [[ ${COMP_WORDS[COMP_CWORD - 3]} != --add ]] || words=$(_kernelcam_listed "$program" Filters) ;;
    :) words="demo motion flow match" ;;
    *)
        if [[ $typed == -* ]]; then
            words=$("$program" "${command[@]}" --help | grep -oE '^ +(-[a-z], *)?--[a-z-]+' | grep -oE -- '--[a-z-]+')
        else
            files=true
            ((COMP_CWORD == 1)) && words="process check devices params bench doctor"
        fi
        ;;
    esac
    mapfile -t COMPREPLY < <(compgen -W "$words" -- "$typed")
    if $files; then
        compopt -o filenames 2>/dev/null
        mapfile -t -O "${#COMPREPLY[@]}" COMPREPLY < <(compgen -f -- "$typed")
    fi
}

complete -F _kernelcam kernelcam
