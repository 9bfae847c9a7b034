# Each effect on the flat picture, in a short shot of its own.
pegbar: 2
size: [640, 360]
cast:
  ada: {kind: character, puppet: {hair: bun, clothing: teal}, scale: 0.7}
  bo: {kind: character, puppet: {clothing: tomato}, scale: 0.7}
sets:
  park:
    entities:
      - {id: land, kind: environment, ref: town_park}
      - {id: ada, at: [-120, 150], view: three_quarter}
  night:
    entities:
      - {id: land, kind: environment, ref: night_street}
      - {id: ada, at: [-120, 150], view: three_quarter}
      - {id: bo, at: [170, 150], view: three_quarter, facing: left}
shots:
  - id: blur
    set: park
    duration: 6f
    actions:
      - {kind: tween, target: land, property: blur, to: 5, duration: 5f}

  - id: blend
    set: park
    duration: 2f
    entities:
      - id: dusk
        kind: environment
        blend: multiply
        planes:
          - {name: wash, art: {kind: gradient, gradient: {stops: ["#b48ce0", "#ffb070"]}}}
      - {id: title, kind: text, text: Later, size: 0.25, bold: true, color: white, blend: overlay, at: [110, -20]}

  - id: mask
    set: park
    duration: 4f
    entities:
      - {id: word, kind: text, text: SEA, size: 0.45, bold: true, at: [120, -20], alpha: 0}
      - {id: sea, kind: environment, ref: beach, mask: word, ground_y: 20}
    actions:
      - {kind: tween, target: word, property: rotation, to: -8deg, duration: 3f}

  - id: groups
    set: park
    duration: 4f
    entities:
      - {id: ghost, kind: character, file: art/ghost.svg, at: [20, 130], blink: false}
    actions:
      - {kind: tween, target: ghost/pupil_l, property: x, by: -12, duration: 3f}
      - {kind: tween, target: ghost/pupil_r, property: x, by: -12, duration: 3f}

  - id: glow
    set: night
    duration: 2f
    entities:
      - {id: neon, kind: text, text: OPEN, size: 0.16, bold: true, color: "#ffe0f4", at: [30, -100],
         style: {glow: {color: "#ff3fa4", radius: 20}}}

  - id: lamps
    set: night
    duration: 4f
    entities:
      - {id: porch, kind: lamp, at: [-120, 30], radius: 190}
      - {id: torch, kind: lamp, at: [250, 20], radius: 110, color: "#c8ffe0"}
    actions:
      - {kind: tween, target: torch, property: x, to: 170, duration: 3f}

  - id: weather
    set: night
    duration: 3f
    entities:
      - {id: porch, kind: lamp, at: [-120, 30], radius: 190}
      - {id: rain, kind: particles, preset: rain}

  - id: snow
    set: park
    duration: 3f
    lighting: {ambient: "#a8b4e0"}
    entities:
      - {id: snow, kind: particles, preset: snow, lit: false}

  - id: fire
    set: night
    duration: 3f
    entities:
      - {id: embers, kind: lamp, at: [20, 130], radius: 200, color: "#ffb060"}
      - {id: smoke, kind: particles, preset: smoke, at: [20, 140]}
      - {id: sparks, kind: particles, preset: sparks, at: [20, 140], style: {glow: {radius: 6}}}
      - {id: dust, kind: particles, preset: dust}

  - id: confetti
    set: park
    duration: 12f
    entities:
      - {id: confetti, kind: particles, preset: confetti, at: [60, 150]}
    actions:
      - {kind: burst, target: confetti, count: 160}

  - id: focus
    set: park
    duration: 6f
    entities:
      - {id: ada, at: [-150, 230], scale: 1.1}
      - {id: bo, at: [120, 95], scale: 0.5}
    camera: {focus: ada, blur: 5, keys: [{start: 5f, focus: bo}]}

  - id: shutter
    set: park
    duration: 6f
    motion_blur: 180deg
    entities:
      - {id: parcel, kind: prop, file: art/parcel.svg, at: [-40, -40], scale: 0.6}
    actions:
      - {kind: tween, target: parcel, property: x, to: 260, duration: 6f, easing: linear}
      - {kind: tween, target: parcel, property: rotation, to: 120deg, duration: 6f, easing: linear}

  - id: bubbles
    set: park
    duration: 8f
    entities:
      - {id: bo, at: [240, 150], view: three_quarter, facing: left}
    dialogue:
      - {speaker: ada, text: "Did you bring the parcel, or only the rain?", duration: 8f, bubble: true}
      - {speaker: bo, text: "Both!", start: 2f, duration: 6f, bubble: true}

  - id: stagger
    set: park
    duration: 16f
    entities:
      - {id: title, kind: text, text: Hooray, unit: glyph, size: 0.2, bold: true, color: white, stroke_width: 3, at: [100, -60]}
      - {id: parcel, kind: prop, file: art/parcel.svg, at: [120, 20], scale: 0.4}
    actions:
      - {kind: play, target: title, animation: pop_in, duration: 6f, stagger: 1f}
      - {kind: tween, target: parcel, property: y, to: 130, duration: 11f, easing: bounce}

  - id: pixels
    set: park
    duration: 12f
    transition: {kind: iris, on: ada/head, duration: 8f}
    entities:
      - {id: smooth, kind: prop, file: art/heart.png, at: [60, 0], scale: 12}
      - {id: blocks, kind: prop, file: art/heart.png, at: [200, 0], scale: 12, sampling: nearest}
closing_transition: {kind: iris, on: blocks, duration: 4f}
