# A 3D set: an orbit in sunlight, then lamps at night.
pegbar: 1
size: [960, 540]
cast:
  floor: {kind: box, position: [0, -0.5, 0], size: [40, 1, 40], color: "#d9c9a3"}
  crate: {kind: box, position: [-1.3, 0.3, -0.7], size: [0.6, 0.6, 0.6], yaw: 20, color: "#5d8fb8"}
  glass: {kind: box, position: [1.35, 0.35, 0.5], size: [0.5, 0.7, 0.08], yaw: -25, color: "#7fe0d066"}
  one: {kind: model, file: art/crab.glb, position: [-0.3, 0, 0.3]}
  two: {kind: model, file: art/crab.glb, position: [1, 0, -0.5], height: 0.5, yaw: -20, shading: toon, outline: 2, clip: Wave}
shots:
  - id: day
    duration: 3
    background: "#bfe0f2"
    camera3d: {position: [0, 1.5, 3.8], target: [0, 0.3, 0], fov: 32, orbit: 50}
    entities: [{id: floor}, {id: crate}, {id: glass}, {id: one, clip: Scuttle}, {id: two}]
    actions:
      - {kind: play, target: one, clip: Idle, fade: 0.5, start: 1.5}
  - id: night
    duration: 2
    background: "#10141f"
    camera3d: {position: [1, 2.6, 4], target: [0, 0.2, 0], view_height: 2.4}
    entities:
      - {id: floor}
      - {id: crate}
      - {id: one}
      - {id: two}
      - {id: dusk, kind: light, type: ambient, color: "#7f93d6", ground: "#30343f", intensity: 0.2}
      - {id: beam, kind: light, type: spot, position: [-2, 3, 2], target: [0, 0, 0], cone: 22deg, intensity: 14}
      - {id: lantern, kind: light, type: point, position: [1.7, 0.9, 0.4], color: "#ffb366", shadows: true}
    actions:
      - {kind: tween, target: lantern, property: intensity, to: 2, duration: 1.5}
