# A robot from one layered SVG walks in, talks, swaps a drawing and plays its own animation.
pegbar: 1
size: [1280, 720]
step_hz: 12
shots:
  - id: delivery
    duration: 6
    camera: {keys: [{start: 0, x: -260}, {start: 2.5, x: 100}, {start: 6, y: 30, zoom: 1.15}]}
    entities:
      - {id: street, kind: environment, ref: night_street}
      - {id: robot, kind: character, file: art/robot.svg, at: [-500, 280], scale: 1.4}
      - {id: ada, kind: character, at: [300, 280], scale: 1.3, view: three_quarter, facing: left, puppet: {hair: curly}}
    actions:
      - {kind: play, target: robot, animation: walk, args: {to_x: -20}}
      - {kind: play, target: robot, animation: twang, start: 2.4}
      - {kind: set, target: robot, property: lamp, value: "on", start: 2.4}
      - {kind: expression, target: ada, preset: surprised, start: 2.4, duration: 1.8}
      - {kind: tween, target: robot/arm_l, property: rotation, to: 70deg, duration: 0.3, start: 2.6}
      - {kind: tween, target: robot/forearm_l, property: rotation, to: 75deg, duration: 0.3, start: 2.6}
    dialogue:
      - "robot [happy] (at 2.8): Good evening. I am a drawing."
      - "ada [amused] (pause 0.2): So am I."
