# The puppet's builds, hair, hats and clothes; its four views; and its expressions.
pegbar: 1
size: [1280, 720]
step_hz: 12
cast:
  ada: {kind: character, puppet: {hair: ponytail, clothes: hoodie, skin: "#c08457", hair_color: "#453441", clothing: "#f2ad3d"}}
  bo: {kind: character, puppet: {build: squat, hair: curly, clothes: overalls, skin: "#fbdcc2", hair_color: "#b0562a", clothing: "#e2574c", trousers: "#4a6fb0"}}
  cy: {kind: character, puppet: {build: tall, hair: short, hat: bowler, beard: moustache, clothes: jacket, clothing: "#3f9e83"}}
  dee: {kind: character, puppet: {build: stick, hair: pigtails, glasses: round, clothes: dress, clothing: "#ea86a8"}}
  eli: {kind: character, puppet: {build: robed, hair: long, hat: wizard, beard: full, hair_color: "#e6e2ea", clothing: "#7a62c4", accent: "#f6c453"}}
  fay: {kind: character, puppet: {hair: bob, hat: beanie, clothes: stripes, clothing: "#4a8bd4"}}
shots:
  - id: builds
    duration: 3
    entities:
      - {id: street, kind: environment, ref: street}
      - {id: ada, at: [-480, 280], scale: 1.25}
      - {id: bo, at: [-285, 280], scale: 1.25}
      - {id: cy, at: [-90, 280], scale: 1.25}
      - {id: dee, at: [105, 280], scale: 1.25}
      - {id: eli, at: [310, 280], scale: 1.25}
      - {id: fay, at: [510, 280], scale: 1.25}
    actions:
      - {kind: expression, target: ada, preset: happy}
      - {kind: set, target: ada/hand_l, property: hand, value: open}
      - {kind: tween, target: ada/arm_l, property: rotation, to: 65deg, duration: 0.3}
      - {kind: tween, target: ada/forearm_l, property: rotation, to: 80deg, duration: 0.3}
      - {kind: expression, target: bo, preset: amused}
      - {kind: set, target: bo, property: hand, value: fist}
      - {kind: tween, target: bo/arm_r, property: rotation, to: -25deg, duration: 0.3}
      - {kind: tween, target: bo/forearm_r, property: rotation, to: 85deg, duration: 0.3}
      - {kind: expression, target: cy, preset: skeptical}
      - {kind: expression, target: eli, preset: thinking}
      - {kind: play, target: dee, animation: hop, start: 1.5}
      - {kind: play, target: fay, animation: idle_breath}

  - id: views
    duration: 3
    entities:
      - {id: park, kind: environment, ref: town_park}
      - {id: front, kind: character, at: [-420, 280], scale: 1.4, puppet: &seeded {seed: 8}}
      - {id: three_quarter, kind: character, at: [-140, 280], scale: 1.4, puppet: *seeded, view: three_quarter}
      - {id: side, kind: character, at: [140, 280], scale: 1.4, puppet: *seeded, view: side}
      - {id: back, kind: character, at: [420, 280], scale: 1.4, puppet: *seeded, view: back}
    actions:
      - {kind: play, target: three_quarter, animation: walk}
      - {kind: play, target: side, animation: walk, args: {gait: profile}}

  - id: faces
    duration: 5
    camera: {keys: [{x: 0, y: -20, zoom: 2.2}]}
    entities:
      - {id: room, kind: environment, ref: living_room}
      - {id: ada, at: [-130, 280], scale: 1.35, view: three_quarter}
      - {id: bo, at: [130, 280], scale: 1.35, view: three_quarter, facing: left}
    actions:
      - {kind: expression, target: bo, preset: afraid, duration: 1.6}
      - {kind: expression, target: ada, preset: disgusted, start: 1.6, duration: 1.6}
      - {kind: expression, target: bo, preset: surprised, start: 3.3}
    dialogue:
      - "ada [angry] (at 0.2): Who ate all of the cake?"
      - "bo [sad] (at 1.7): It fell on the floor first."
      - "ada [happy] (at 3.3): Good thing I made two."
