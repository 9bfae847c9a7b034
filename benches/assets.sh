#!/usr/bin/env bash
# Shows peak memory against the number of assets: films at 1080p whose every shot has a 4K background of its own, or a
# model with a 4K texture of its own. It needs GNU time and ffmpeg.
# shellcheck source=benches/setup.sh
source "$(dirname "$0")/setup.sh"

ffmpeg -v error -f lavfi -i testsrc2=size=3840x2160:rate=1 -frames:v 400 -q:v 6 "$work/%d.jpg"
corners=$(printf '\0\0\0\0\0\0\0\0\0\0\0\0\0\0\200\77\0\0\0\0\0\0\0\0\0\0\0\0\0\0\200\77\0\0\0\0' | base64)
for number in $(seq 400); do
    cat >"$work/$number.gltf" <<END
{"asset": {"version": "2.0"}, "nodes": [{"mesh": 0}],
 "meshes": [{"primitives": [{"attributes": {"POSITION": 0, "TEXCOORD_0": 1}, "material": 0}]}],
 "materials": [{"pbrMetallicRoughness": {"baseColorTexture": {"index": 0}}}],
 "textures": [{"source": 0}], "images": [{"uri": "$number.jpg"}],
 "accessors": [{"bufferView": 0, "componentType": 5126, "type": "VEC3", "count": 3},
               {"bufferView": 0, "componentType": 5126, "type": "VEC2", "count": 3}],
 "bufferViews": [{"buffer": 0, "byteLength": 36, "byteStride": 12}],
 "buffers": [{"byteLength": 36, "uri": "data:application/octet-stream;base64,$corners"}]}
END
done

# film COUNT KIND EXTENSION
film() {
    printf 'pegbar: 1\nshots:\n'
    for number in $(seq "$1"); do
        echo "- {duration: 4f, entities: [{id: a, kind: $2, file: $number.$3}]}"
    done
}

measure() {
    command time -o "$work/took" -f '%e s, %M kB' "$pegbar" "$@" >/dev/null
    cat "$work/took"
}

for assets in "prop jpg" "model gltf"; do
    read -r kind extension <<<"$assets"
    for count in 1 10 40 400; do
        film "$count" "$kind" "$extension" >"$work/film.yaml"
        echo "$count of kind $kind: render $(measure render "$work/film.yaml" --no-cache -o "$work/a.mp4" --progress none);" \
            "still $(measure still "$work/film.yaml" -o "$work/a.png")"
    done
done
