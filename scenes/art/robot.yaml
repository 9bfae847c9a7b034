pegbar_rig: 1
height: 280
gait: waddle
animations:
  twang:
    duration: 0.6
    loop: false
    tracks:
      - {part: aerial, property: rotation, keys: [[0, 0], [0.1, 30deg], [0.25, -20deg], [0.4, 10deg], [0.6, 0]]}
