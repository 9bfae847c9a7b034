# The presets for figures, all at once. `gaits.yaml` has the ways of walking.
pegbar: 1
size: [1280, 720]
background: "#eef2f5"
shots:
  - id: presets
    duration: 2
    entities:
      - {id: names, kind: prop, file: art/preset_names.svg}
      - &figure {id: pop_in, kind: character, scale: 0.72, at: [-540, -56]}
      - {<<: *figure, id: hop, at: [-360, -56]}
      - {<<: *figure, id: shake, at: [-180, -56]}
      - {<<: *figure, id: squash_stretch, at: [0, -56]}
      - {<<: *figure, id: waddle, at: [180, -56]}
      - {<<: *figure, id: nod, at: [360, -56], view: side}
      - {<<: *figure, id: speech_pulse, at: [540, -56]}
      - {<<: *figure, id: slide_in, at: [-500, 304]}
      - {<<: *figure, id: point, at: [-300, 304], view: three_quarter}
      - {<<: *figure, id: turn, at: [-100, 304]}
      - {<<: *figure, id: face_toward, at: [100, 304]}
      - {<<: *figure, id: walk, at: [240, 304], view: side}
      - {<<: *figure, id: slide_out, at: [500, 304]}
    actions:
      - {kind: play, target: pop_in, animation: pop_in, duration: 1}
      - {kind: play, target: hop, animation: hop, start: 0.3}
      - {kind: play, target: shake, animation: shake, duration: 1}
      - {kind: play, target: squash_stretch, animation: squash_stretch, duration: 1.5}
      - {kind: play, target: waddle, animation: waddle}
      - {kind: play, target: nod, animation: nod, duration: 1.5}
      - {kind: play, target: speech_pulse, animation: speech_pulse, args: {beats: [0.2, 0.45, 0.7, 1.1, 1.3]}}
      - {kind: play, target: slide_in, animation: slide_in, duration: 1}
      - {kind: set, target: point/hand_r, property: hand, value: point}
      - {kind: play, target: point/arm_r, animation: point, args: {hold: 1.2}}
      - {kind: play, target: turn, animation: turn, start: 0.3}
      - {kind: play, target: face_toward, animation: face_toward, args: {other: turn}, start: 0.6}
      - {kind: play, target: walk, animation: walk, args: {distance: 120, steps: 4}}
      - {kind: play, target: slide_out, animation: slide_out, duration: 1, start: 0.8}
