# Every procedural clip, every kind of material, and feet and a ragdoll on steps.
pegbar: 1
size: [1280, 544]
background: "#cfdde8"
cast:
  floor: {kind: box, size: [30, 0.2, 30], position: [0, -0.1, 0], color: "#b9b2a4"}
shots:
  - id: clips
    duration: 1.5
    camera3d: {position: [0, 2, 12], target: [0, 0.9, 0], fov: 17}
    entities:
      - {id: floor}
      - {id: seat, kind: box, size: [0.45, 0.42, 0.45], position: [1.5, 0.21, -0.05], color: "#c8553d"}
      - {id: counter, kind: box, size: [0.8, 0.98, 0.4], position: [2.5, 0.49, 0.55], color: "#7d3b32"}
      - {id: idle, kind: model, position: [-3.5, 0, 0], clip: Idle}
      - {id: walk, kind: model, position: [-2.5, 0, 0], yaw: 60, clip: Walk, mannequin: {build: tall, clothing: teal}}
      - {id: run, kind: model, position: [-1.5, 0, 0], yaw: 60, clip: Run, mannequin: {build: stick, hair: bob, clothing: gold}}
      - {id: talk, kind: model, position: [-0.5, 0, 0], clip: Talk, mannequin: {build: broad, hair: none, clothing: tomato}}
      - {id: wave, kind: model, position: [0.5, 0, 0], clip: Wave, mannequin: {build: squat, hair: bun, clothing: orchid}}
      - {id: sit, kind: model, position: [1.5, -0.38, 0], yaw: -20, clip: Sit}
      - {id: wipe, kind: model, position: [2.5, 0, 0], clip: Wipe, mannequin: {clothing: ivory}}
      - {id: look, kind: model, position: [3.5, 0, 0], clip: Look, shading: toon, outline: 2}

  - id: materials
    duration: 0.5
    camera3d: {position: [0, 1.8, 10], target: [0, 0.95, 0], fov: 18, orbit: 12}
    entities:
      - {id: floor}
      - {id: swatches, kind: model, file: art/swatches.glb}

  - id: steps
    duration: 3
    camera3d: {position: [1.5, 2, 7], target: [0.2, 0.95, 0], fov: 24}
    entities:
      - {id: floor}
      - {id: top, kind: box, size: [1.6, 0.5, 1.6], position: [-1.8, 0.25, 0], color: "#a9856a"}
      - {id: step, kind: box, size: [0.5, 0.25, 1.6], position: [-0.75, 0.125, 0], color: "#b18d71"}
      - {id: kerb, kind: box, size: [1, 0.25, 1], position: [2.5, 0.125, 0], color: "#a9856a"}
      - {id: double, kind: model, position: [-1.3, 0.5, 0], yaw: 70, mannequin: {clothing: tomato}}
      - {id: medic, kind: model, position: [2, 0, 0], ik: {feet: true}, mannequin: {hair: bun, clothing: ivory}}
    actions:
      - {kind: look_at, target: medic, toward: double}
      - {kind: ragdoll, target: double, impulse: [55, 0, 8], start: 0.2}
      - {kind: stop_ragdoll, target: double, fade: 0.9, start: 2}
