#!/usr/bin/env bash
# Times what acting costs: a cut-out's pose, `check` on a long film with life and acts, and a VRM's springs if
# PEGBAR_REFERENCE names a folder with `acting/godette.vrm`.
# shellcheck source=benches/setup.sh
source "$(dirname "$0")/setup.sh"

# milliseconds ARGUMENTS: the median of five runs.
milliseconds() {
    local start
    for _ in 1 2 3 4 5; do
        start=$(date +%s%N)
        "$pegbar" "$@" >/dev/null
        echo $((($(date +%s%N) - start) / 1000000))
    done | sort -n | sed -n 3p
}

# crowd SECONDS: twenty figures who talk, wave and walk out of sight, so that they are posed and never painted.
crowd() {
    awk -v seconds="$1" 'BEGIN {
        print "pegbar: 2\nsize: [16, 16]\nshots:\n- duration: " seconds "\n  entities:"
        for (own = 0; own < 20; own++)
            printf "  - {id: e%d, kind: character, puppet: {seed: 1, hair: ponytail}, at: [%d, 900]}\n", own, own * 200
        print "  actions:"
        for (start = 0; start < seconds; start += 10)
            for (own = 0; own < 20; own++) {
                printf "  - {kind: play, target: e%d, animation: wave, start: %d}\n", own, start
                printf "  - {kind: play, target: e%d, animation: walk, args: {distance: 400}, start: %d}\n", own, start + 3
            }
        print "  dialogue:"
        for (start = 0; start < seconds; start += 5)
            printf "  - \"e%d (at %d): This is what I have come here to say.\"\n", start / 5 % 20, start
    }'
}
crowd 10 >"$work/short.yaml"
crowd 110 >"$work/long.yaml"
short=$(milliseconds render "$work/short.yaml" --threads 1 --no-cache -o - --progress none)
long=$(milliseconds render "$work/long.yaml" --threads 1 --no-cache -o - --progress none)
echo "a cut-out's pose and draw list: $(((long - short) * 1000 / (20 * 100 * 24))) microseconds"

awk 'BEGIN {
    print "pegbar: 2\nshots:"
    split("wave shrug laugh think double_take", acts)
    for (shot = 0; shot < 300; shot++) {
        print "- id: s" shot "\n  duration: auto"
        if (shot % 2) print "  continue: s" shot - 1
        else {
            print "  entities:\n  - {id: room, kind: environment, ref: living_room}"
            for (own = 0; own < 3; own++)
                printf "  - {id: e%d, kind: character, at: [%d, 440], scale: 2}\n", own, own * 500 - 600
        }
        print "  dialogue: [\"e0: This is line " shot ".\", \"e1 [amused]: And this is the answer.\"]\n  actions:"
        print "  - {kind: play, target: e2, animation: " (shot % 2 ? "stand" : "sit, args: {on: room/sofa}") "}"
        print "  - {kind: play, target: e1, animation: " acts[shot % 5 + 1] "}"
    }
}' >"$work/film.yaml"
echo "check of 300 shots with life and acts: $(milliseconds check "$work/film.yaml") ms"

avatar=${PEGBAR_REFERENCE:-}/acting/godette.vrm
[[ -f $avatar ]] || exit 0
cp "$avatar" "$work/avatar.vrm"
for life in false true; do
    echo "{pegbar: 2, life: $life, shots: [{duration: 10, entities: [{id: a, kind: model, file: avatar.vrm, clip: Run}]}]}" \
        >"$work/avatar.yaml"
    echo "a VRM's poses, once a second for ten seconds, with life $life: $(milliseconds pose "$work/avatar.yaml" --frames 23-239:24) ms"
done
