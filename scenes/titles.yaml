# Text, the paper look, every transition, a camera shake, a card in 3D, and a crawl.
pegbar: 1
size: [1280, 720]
cast:
  ada: {kind: character, scale: 1.5, puppet: {hair: bun, clothes: jacket, clothing: "#3f9e83", skin: "#b57850"}}
closing_transition: {kind: fade, duration: 0.4}
shots:
  - id: words
    duration: 2
    background: "#22304a"
    transition: {kind: fade, duration: 0.3}
    entities:
      - {id: title, kind: text, text: "Paper & Pegs", unit: glyph, size: 120px, bold: true, color: "#ffd34d", stroke_width: 6, stroke_color: "#7d3b32", at: [0, -130]}
      - {id: scripts, kind: text, text: "Fine office waffles, kerned: AVATAR\nΕλληνικά · Русский · שלום עולם · مرحبا بالعالم", size: 44px, color: white, at: [0, 60]}
      - {id: note, kind: text, texts: {first: "take one", second: "take two"}, layer: overlay, anchor: bottom-right, align: right, font: serif, italic: true, color: "#9fc3e8"}
    actions:
      - {kind: play, target: title/glyph_0, animation: hop, start: 0.4}
      - {kind: play, target: title/glyph_5, animation: squash_stretch, start: 0.6}
      - {kind: tween, target: scripts/word_4, property: tint, to: "#ff8a70", duration: 0.5, start: 0.5}
      - {kind: set, target: note, property: text, value: second, start: 1}

  - id: paper
    duration: 2
    transition: dissolve
    style: {outline: {width: 4, color: white}, shadow: {dx: 6, dy: 5}, grain: true}
    camera: {move: push_in, shake: {start: 0.9, duration: 0.5, amplitude: 14, rotation: 1deg}}
    entities:
      - {id: park, kind: environment, ref: town_park}
      - {id: ada, at: [-300, 290], view: three_quarter}
      - {id: sign, kind: prop, file: art/sign.svg, at: [20, 140]}
      - {id: bo, kind: character, at: [330, 290], scale: 1.5, puppet: {build: squat, seed: 12}, style: {behind: all_parts, outline: false, shadow: {dx: 2, dy: 2}}}
    actions:
      - {kind: play, target: ada, animation: hop, start: 0.4}

  - id: card
    duration: 4
    transition: {kind: wipe, direction: right}
    background: "#cfe3ee"
    camera3d: {position: [1.4, 1.7, 6], target: [0, 0.9, 0], fov: 28, orbit: -25}
    entities:
      - {id: floor, kind: box, size: [30, 0.2, 30], position: [0, -0.1, 0], color: "#d9c9a8"}
      - {id: ada, position: [0, 0, 0], height: 1.7}
      - {id: visitor, kind: model, position: [-1.7, 0, -0.5], yaw: 90}
    actions:
      - {kind: play, target: visitor, animation: walk, args: {to: [[0, 0, -0.7], [0.9, 0, -0.2], [0.4, 0, 0.9]]}}
      - {kind: look_at, target: visitor, toward: ada}
      - {kind: play, target: ada/arm_r, animation: point, start: 2}

  - id: crawl
    duration: 3
    transition: {kind: fade, duration: 0.4, color: white}
    background: "#0b1020"
    entities:
      - id: story
        kind: text
        unit: line
        size: 64px
        max_width: 0.7
        color: "#ffd34d"
        text: "EPISODE ONE\n\nTwo paper people set out across the town to find the last bus. Neither had a ticket, and only one had an umbrella."
    actions:
      - {kind: play, target: story, animation: crawl, args: {start: -450, distance: 900, duration: 3, y: 200, fade: [450, 900]}}
