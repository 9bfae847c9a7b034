# shellcheck shell=bash
# Sourced by the benchmarks whose one argument is the program. It sets `pegbar`, and `work`, a folder that goes on exit.
set -euo pipefail
export LC_ALL=C

if (($# != 1)); then
    echo "usage: $0 PATH/TO/pegbar" >&2
    exit 2
fi
pegbar=$(realpath "$1")
work=$(mktemp -d)
export pegbar work
trap 'rm -rf "$work"' EXIT
