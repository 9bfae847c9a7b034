# Two cut-outs and a skinned 3D crab, on twos under a smooth camera.
pegbar: 1
step_hz: 12
cast:
  ada: {kind: character, scale: 1.8, puppet: {build: tall, hair: bun, clothes: jacket, clothing: "#3f9e83", skin: "#b57850", hair_color: "#3b2a33"}}
  bo: {kind: character, scale: 1.8, puppet: {build: squat, hair: curly, clothes: stripes, clothing: "#f0a93b", skin: "#f8d5b8", hair_color: "#9c4a24"}}
  crab: {kind: model, file: art/crab.glb, height: 190px, shading: toon}
  sign: {kind: prop, file: art/sign.svg, at: [-720, 170], scale: 1.3}
  shore:
    kind: environment
    planes:
      - {name: sky, depth: 0, art: {kind: gradient, gradient: {stops: ["#6db7ea", "#d9f0f7", "#d9f0f7"]}}}
      - {name: hills, depth: 0.3, offset: [0, 60], anchor: [0.5, 1], art: {kind: image, src: art/hills.svg}}
      - {name: sea, depth: 0.3, offset: [0, 256], size: [4000, 400], art: {kind: gradient, gradient: {stops: ["#3e9fc9", "#8fdcdc", "#8fdcdc"]}}}
      - {name: foam, offset: [0, 226], size: [4000, 20], art: {kind: fill, color: "#f4fbf8"}}
      - {name: sand, offset: [0, 630], size: [4000, 800], art: {kind: gradient, gradient: {stops: ["#f5e2b0", "#e3bf82"]}}}
shots:
  - id: arrive
    duration: 5
    entities:
      - {id: shore}
      - {id: sign}
      - {id: ada, at: [-1080, 440], view: side}
      - {id: bo, at: [260, 440], view: three_quarter}
    actions:
      - {kind: play, target: bo, animation: idle_breath}
      - kind: sequence
        children:
          - {kind: play, target: ada, animation: walk, args: {distance: 800, gait: profile}}
          - {kind: play, target: ada, animation: turn, args: {to: three_quarter}}
      - {kind: play, target: bo, animation: turn, args: {to: three_quarter, direction: left, duration: 2f}, start: 2.2}
      - {kind: play, target: bo, animation: nod, start: 4.2}
    dialogue:
      - "ada [happy] (at 2.7): Seen any crabs?"
      - "bo [skeptical] (pause 0.3): Not a single one."

  - id: visitor
    duration: 6
    camera: {keys: [{start: 0}, {start: 3, x: 160, y: 50, zoom: 1.12}]}
    entities:
      - {id: shore}
      - {id: sign}
      - {id: ada, at: [-280, 440], view: three_quarter}
      - {id: bo, at: [260, 440], view: three_quarter, facing: left}
      - {id: crab, at: [1300, 470], yaw: -12, clip: Scuttle}
    actions:
      - {kind: tween, target: crab, property: x, to: 680, duration: 2, easing: linear}
      - {kind: play, target: crab, clip: Wave, start: 2}
      - {kind: set, target: ada/hand_r, property: hand, value: point, start: 1.4}
      - {kind: set, target: ada/hand_r, property: hand, value: relaxed, start: 3}
      - {kind: play, target: ada/arm_r, animation: point, args: {hold: 1.2}, start: 1.4}
      - kind: sequence
        start: 2.9
        children:
          - {kind: play, target: bo, animation: face_toward, args: {other: crab, view: three_quarter}}
          - {kind: play, target: bo, animation: hop, args: {height: 110}}
          - {kind: play, target: bo, animation: shake, duration: 1}
      - {kind: expression, target: bo, preset: afraid, start: 3.1}
      - {kind: expression, target: ada, preset: happy, start: 3.6}
      - {kind: tween, target: crab, property: morph.Puff, to: 1, duration: 6f, start: 3.3}
    dialogue:
      - "ada [surprised] (at 1.3): Then what is that?"
      - "bo (at 4.2): Fine. One."
