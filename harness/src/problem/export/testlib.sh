#!/bin/sh
# Runs testlib programs as the Kattis format asks.

# Ends the run, unless the program that exited with code $1 and said the file $2 accepts.
heed() {
    case $1 in
    0) ! grep -q '^partially correct' "$2" || exit 43 ;;
    7) awk '$1 == "points" && ($2 == 1 || $2 >= 100) { full = 1 } END { exit !full }' "$2" || exit 43 ;;
    1 | 2 | 4 | 8) exit 43 ;;
    *) exit 1 ;;
    esac
}

