# The smallest useful film: one puppet walks on, turns to us and speaks.
pegbar: 1
size: [640, 360]
step_hz: 12
shots:
  - id: hello
    duration: 4
    entities:
      - {id: park, kind: environment, ref: town_park}
      - {id: ada, kind: character, at: [-240, 130], scale: 0.9, view: side, puppet: {hair: bob}}
    actions:
      - kind: sequence
        children:
          - {kind: play, target: ada, animation: walk, args: {distance: 240, gait: profile}}
          - {kind: play, target: ada, animation: turn, args: {to: front, duration: 2f}}
          - {kind: set, target: ada/hand_r, property: hand, value: open}
          - {kind: play, target: ada/arm_r, animation: point, args: {angle: -115deg, hold: 1}}
    dialogue:
      - "ada [happy] (at 1.7): Hello! I am made of text."
