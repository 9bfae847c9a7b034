#!/usr/bin/env bash
# Times the cut-out pictures that could be slow paths, at 1080p on ones: drawn alone, and as a whole MP4.
# shellcheck source=benches/setup.sh
source "$(dirname "$0")/setup.sh"
frames=144

# film FIGURES CAMERA STYLE
film() {
    local own row scale=$(($1 > 4 ? 1 : 2))
    printf 'pegbar: %s\nstyle: %s\nshots:\n- duration: %sf\n  camera: %s\n' "$version" "$3" $frames "$2"
    printf '  entities:\n  - {id: street, kind: environment, ref: street}\n'
    for ((own = 0; own < $1; own++)); do
        row=$((($1 - 1 - own) / 10))
        echo "  - {id: e$own, kind: character, view: side, scale: $scale," \
            "at: [$((own % 10 * ($1 > 4 ? 150 : 400) - 850)), $((480 - row * 90))]}"
    done
    echo "  actions:"
    for ((own = 0; own < $1; own++)); do
        echo "  - {kind: play, target: e$own, animation: walk, args: {distance: 400}, duration: ${frames}f}"
    done
}

rate() {
    local start
    start=$(date +%s%N)
    "$pegbar" render "$work/film.yaml" --no-cache --progress none -o "$1" >/dev/null 2>&1
    echo $((frames * 1000000000 / ($(date +%s%N) - start)))
}

row() {
    for version in 1 2; do
        film "${@:2}" >"$work/film.yaml"
        echo "$1, format $version: $(rate -) frames a second drawn, $(rate "$work/film.mp4") as MP4"
    done
}

# A picture with a soft shadow, under a still camera, a pan and a zoom.
cat >"$work/soft.svg" <<'END'
<svg xmlns="http://www.w3.org/2000/svg" width="1000" height="700"><filter id="f"><feDropShadow dx="9" dy="9" stdDeviation="12"/></filter>
<rect x="100" y="100" width="800" height="500" rx="90" fill="teal" filter="url(#f)"/></svg>
END
for version in 1 2; do
    for camera in '{}' '{move: pan_right}' '{move: push_in}'; do
        echo "{pegbar: $version, shots: [{duration: ${frames}f, camera: $camera, entities: [{id: a, kind: prop, file: soft.svg}]}]}" \
            >"$work/film.yaml"
        echo "a filtered SVG, camera $camera, format $version: $(rate -) frames a second drawn, $(rate "$work/film.mp4") as MP4"
    done
done

paper='{outline: true, shadow: true, grain: true}'
row "4 walkers" 4 '{}' none
row "4 walkers, pan" 4 '{move: pan_right}' none
row "4 walkers, zoom" 4 '{move: push_in}' none
row "4 walkers, outlines, shadows and grain" 4 '{}' "$paper"
row "30 walkers" 30 '{}' none
row "30 walkers, zoom, outlines, shadows and grain" 30 '{move: push_in}' "$paper"

# night CAMERA ENTITIES: two people talk in a street at night.
night() {
    cat >"$work/film.yaml" <<END
pegbar: 2
shots:
- duration: ${frames}f
  camera: $1
  entities: [{id: street, kind: environment, ref: night_street},
    {id: ada, kind: character, view: three_quarter, scale: 2, at: [-600, 450]},
    {id: bo, kind: character, view: three_quarter, facing: left, scale: 2, at: [450, 450]}, $2]
  actions: [{kind: play, target: ada, animation: walk, args: {distance: 500}, duration: 4}]
  dialogue: [{speaker: bo, text: "You are late, and you are wet through.", duration: 5}]
END
    echo "$(rate -) frames a second drawn, $(rate "$work/film.mp4") as MP4"
}
echo "a night shot: $(night '{}' '')"
echo "the same with rain, two lamps and a soft background: $(night '{focus: bo, blur: 8}' '
    {id: left, kind: lamp, at: [-350, 100]}, {id: right, kind: lamp, at: [450, 100]},
    {id: rain, kind: particles, preset: rain}')"
