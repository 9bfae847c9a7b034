#!/usr/bin/env bash
# Shows that time and memory grow in proportion: a usual film, then ten and a hundred times its shots, actions or
# entities. It times `check`, and the drawing of 48 small frames. It needs GNU time.
# shellcheck source=benches/setup.sh
source "$(dirname "$0")/setup.sh"

# film SHOTS ACTIONS ENTITIES: every other shot continues the one before, and all have a line and an automatic length.
film() {
    awk -v shots="$1" -v actions="$2" -v entities="$3" 'BEGIN {
        print "pegbar: 1\nsubtitles: true\nshots:"
        split("hop nod shake squash_stretch", presets)
        for (shot = 0; shot < shots; shot++) {
            print "- id: s" shot "\n  duration: {auto: true, tail: 0.5}\n  camera: {frame: e0}"
            print shot % 2 ? "  continue: s" shot - 1 : "  entities:"
            for (own = 0; own < entities && shot % 2 == 0; own++)
                printf "  - {id: e%d, kind: character, puppet: {seed: %d}, at: [%d, %d]}\n",
                    own, own % 4, own % 20 * 90, int(own / 20) * 40
            print "  dialogue: [{id: line, speaker: e0, text: This is line " shot ".}]\n  actions:"
            for (own = 0; own < actions; own++)
                printf "  - {kind: play, target: e%d, animation: %s, start: line.end+%.3f}\n",
                    own % entities, presets[own % 4 + 1], own / 10
        }
    }'
}

measure() {
    command time -o "$work/took" -f '%e s, %M kB' "$pegbar" "$@" >/dev/null
    cat "$work/took"
}

for counts in "100 20 4" "1000 20 4" "10000 20 4" "100 200 4" "100 2000 4" "100 20 40" "100 20 400"; do
    read -r shots actions entities <<<"$counts"
    film "$shots" "$actions" "$entities" >"$work/film.yaml"
    echo "$shots shots of $actions actions and $entities entities: check $(measure check "$work/film.yaml");" \
        "render $(measure render "$work/film.yaml" --frames 0-47 --scale 0.25 -o - --progress none)"
done
