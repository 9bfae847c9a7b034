#!/usr/bin/env bash
# Times `check` and `still`, as whole processes, on two films of 300 shots: one of cut-outs with plain times, and the
# pilot's six acted shots repeated 50 times.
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

{
    cat <<YAML
pegbar: 1
step_hz: 12
cast:
  park: {kind: environment, ref: town_park}
  ada: {kind: character, scale: 2, at: [-500, 400], view: side}
  bo: {kind: character, scale: 2, at: [300, 400], view: three_quarter, facing: left, puppet: {build: squat}}
shots:
YAML
    for shot in {1..300}; do
        cat <<YAML
  - duration: 4.4
    camera: {move: push_in}
    entities: [{id: park}, {id: ada}, {id: bo}]
    actions:
      - {kind: play, target: ada, animation: walk, args: {distance: 300}}
      - {kind: play, target: bo, animation: nod, start: 2}
    dialogue: ["ada [happy] (at 0.5): This is line number $shot.", "bo: So it is."]
YAML
    done
} >plain.yaml

median() {
    local times=() start
    for _ in {1..9}; do
        start=$(date +%s%N)
        "$pegbar" "$@" >/dev/null
        times+=($((($(date +%s%N) - start) / 1000000)))
    done
    echo "$*: $(printf '%s\n' "${times[@]}" | sort -n | sed -n 5p) ms"
}

median --version
for scene in plain.yaml pilot.yaml; do
    "$pegbar" check --strict "$scene"
    median check "$scene"
    median still "$scene" --at 660s
    median still "$scene" --at 660s -o still.png
done
