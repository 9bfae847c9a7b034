#!/usr/bin/env bash
# Times `check` and `still`, as whole processes, on the pilot's six acted shots repeated 50 times.
set -euo pipefail
export LC_ALL=C

if (($# != 1)); then
    echo "usage: benches/latency.sh PATH/TO/pegbar" >&2
    exit 2
fi
pegbar=$(realpath "$1")
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cp -r "$(dirname "$0")"/../scenes/{art,sound,pilot.voice,pilot.yaml} "$work"
cd "$work"

story=$(sed -n '/^  - id: arrival/,/^  - id: credits/p' pilot.yaml | sed '$d')
opening=$(sed '/^  - id: arrival/,$d' pilot.yaml)
{
    echo "$opening"
    for copy in {1..50}; do
        sed -E "s/^(  - id|    continue): .*/&$copy/" <<<"$story"
    done
} >pilot.yaml

median() {
    local times=() start
    for _ in {1..9}; do
        start=$(date +%s%N)
        "$pegbar" "$@" >/dev/null
        times+=($((($(date +%s%N) - start) / 1000000)))
    done
    echo "$*: $(printf '%s\n' "${times[@]}" | sort -n | sed -n 5p) ms"
}

"$pegbar" check --strict pilot.yaml
median check pilot.yaml
median still pilot.yaml --shot handover25 --at 1s -o still.png
