# The nine gaits: from the side, then from the front.
pegbar: 1
size: [1280, 360]
background: "#eef2f5"
cast:
  names: {kind: prop, file: art/gait_names.svg}
  legs: &walker {kind: character, scale: 0.8, at: [-560, 130], puppet: {seed: 1}}
  hem: {<<: *walker, at: [-420, 130], gait: hem, puppet: {build: robed}}
  rock: {<<: *walker, at: [-280, 130], gait: rock, puppet: {build: squat}}
  profile: {<<: *walker, at: [-140, 130], gait: profile, view: side, puppet: {hair: long}}
  shuffle: {<<: *walker, at: [0, 130], gait: shuffle, puppet: {hair: bald, beard: full, hair_color: silver, clothes: sweater}}
  waddle: {<<: *walker, at: [140, 130], gait: waddle, puppet: {build: squat}}
  hop: {<<: *walker, at: [280, 130], gait: hop, puppet: {hair: pigtails}}
  bounce: {<<: *walker, at: [420, 130], gait: bounce, puppet: {build: stick}}
  glide: {<<: *walker, at: [560, 130], gait: glide, puppet: {build: robed}}
shots:
  - id: side
    duration: 2.5
    entities:
      - {id: names}
      - {id: legs, view: side}
      - {id: hem, view: side}
      - {id: rock, view: side}
      - {id: profile}
      - {id: shuffle, view: side}
      - {id: waddle, view: side}
      - {id: hop, view: side}
      - {id: bounce, view: side}
      - {id: glide, view: side}
    actions: &walks
      - {kind: play, target: legs, animation: walk}
      - {kind: play, target: hem, animation: walk}
      - {kind: play, target: rock, animation: walk}
      - {kind: play, target: profile, animation: walk}
      - {kind: play, target: shuffle, animation: walk}
      - {kind: play, target: waddle, animation: walk}
      - {kind: play, target: hop, animation: walk}
      - {kind: play, target: bounce, animation: walk}
      - {kind: play, target: glide, animation: walk, args: {distance: 16, steps: 6}}
  - id: front
    duration: 2.5
    entities: [{id: names}, {id: legs}, {id: hem}, {id: rock}, {id: profile}, {id: shuffle}, {id: waddle}, {id: hop}, {id: bounce}, {id: glide}]
    actions: *walks
