#!/bin/sh
# Runs a checker or an interactor as the Kattis format asks. Each `heed_` function takes a program's exit
# code, and ends the run unless that program gave full marks.
# shellcheck disable=SC2034 # The lines that start the programs use these.
input=$1 answer=$2 feedback=$3 worth=${4:-0} output=$3/output message=$3/judgemessage.txt
# How the package takes partial marks: `none`, `shares`, or `points` out of the test's worth.
scores=none

# Ends the run, with this share of the test's worth.
conclude() {
    case $(awk -v share="$1" 'BEGIN {
        if (share !~ /^[ +]*[.0-9]/ || share + 0 > 1.00001) print "bad"
        else print (share + 0 >= 1 ? "all" : share + 0 > 0 ? "some" : "nothing")
    }'),$scores in
    bad,*) exit 1 ;;
    nothing,* | some,none) exit 43 ;;
    some,shares) echo "$1" > "$feedback/score_multiplier.txt" ;;
    some,points) awk -v share="$1" -v worth="$worth" 'BEGIN { printf "%.12g\n", share * worth }' > "$feedback/score.txt" ;;
    all,points) echo "$worth" > "$feedback/score.txt" ;;
    esac
    exit 42
}

heed_testlib() {
    if [ "$1" = 7 ] || grep -q '^partially correct' "$message"; then
        share=$(awk '$1 == "points" { print ($2 > 1 ? $2 / 100 : $2); exit }
            /^partially correct \(/ { print substr($3, 2) / 100; exit }' "$message")
        [ "$share" = 1 ] || conclude "${share:-0}"
        return
    fi
    case $1 in
    0) ;;
    1 | 2 | 4 | 8) exit 43 ;;
    *) exit 1 ;;
    esac
}

heed_cms() {
    [ "$1" = 0 ] || exit 1
    conclude "$(head -n 1 "$feedback/share")"
}

heed_kattis() {
    [ "$1" = 42 ] && [ "$scores" = points ] || exit "$1"
    if [ -f "$feedback/score_multiplier.txt" ]; then
        share=$(cat "$feedback/score_multiplier.txt")
        rm "$feedback/score_multiplier.txt"
        conclude "$share"
    fi
    # Points of its own stand, except on a test that is worth none.
    [ ! -f "$feedback/score.txt" ] || [ "$worth" = 0 ] || exit 42
}

