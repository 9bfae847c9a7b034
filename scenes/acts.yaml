# Every act, on three builds of the puppet and on a rig that was drawn by hand and only from the front.
pegbar: 2
size: [1920, 720]
step_hz: 12
background: "#f4ead8"

cast:
  ada: {kind: character, at: [-760, 290], scale: 1.4, view: three_quarter, puppet: {hair: ponytail, clothes: dress, clothing: "#3f9e83", skin: "#c08457"}}
  bo: {kind: character, at: [-280, 290], scale: 1.4, view: three_quarter, puppet: {build: squat, hair: short, clothes: stripes, beard: moustache, clothing: "#e2574c"}}
  cy: {kind: character, at: [280, 290], scale: 1.4, view: side, facing: left, puppet: {build: tall, hair: curly, clothes: hoodie, clothing: "#4a8bd4"}}
  bot: {kind: character, at: [720, 290], scale: 1.4, file: art/robot.svg, springs: {aerial: floppy}}

gestures:
  all:
    description: The four play one act, a little apart.
    params: {act: null}
    actions:
      - {kind: play, target: ada, animation: $act}
      - {kind: play, target: bo, animation: $act, start: 2f}
      - {kind: play, target: cy, animation: $act, start: 4f}
      - {kind: play, target: bot, animation: $act, start: 2f}

sets:
  row:
    floor: {horizon: 100}
    entities: [{id: ada}, {id: bo}, {id: cy}, {id: bot}]

shots:
  - {id: wave, set: row, duration: auto, actions: [{kind: play, target: ada, animation: all, args: {act: wave}}]}
  - {id: shrug, set: row, duration: auto, actions: [{kind: play, target: ada, animation: all, args: {act: shrug}}]}
  - {id: laugh, set: row, duration: auto, actions: [{kind: play, target: ada, animation: all, args: {act: laugh}}]}
  - {id: shake_head, set: row, duration: auto, actions: [{kind: play, target: ada, animation: all, args: {act: shake_head}}]}
  - {id: cheer, set: row, duration: auto, actions: [{kind: play, target: ada, animation: all, args: {act: cheer}}]}
  - {id: think, set: row, duration: auto, actions: [{kind: play, target: ada, animation: all, args: {act: think}}]}
  - {id: double_take, set: row, duration: auto, actions: [{kind: play, target: ada, animation: all, args: {act: double_take}}]}

  - id: walk
    set: row
    duration: auto
    actions:
      - {kind: play, target: ada, animation: walk, args: {distance: 300}}
      - {kind: play, target: bo, animation: walk, args: {distance: 260}}
      - {kind: play, target: cy, animation: walk, args: {distance: 320}}
      - {kind: play, target: bot, animation: walk, args: {distance: 160}}
  - id: run
    continue: walk
    duration: auto
    actions:
      - {kind: play, target: ada, animation: run, args: {to: off_left}}
      - {kind: play, target: bo, animation: run, args: {distance: -700}}
      - {kind: play, target: cy, animation: run, args: {distance: -900}}
      - {kind: play, target: bot, animation: run, args: {distance: -700}}

  - id: sit
    set: row
    duration: auto
    entities:
      - &stool {id: stool_a, kind: prop, file: art/stool.svg, scale: 1.4, at: [-610, 252]}
      - {<<: *stool, id: stool_b, at: [-130, 252]}
      - {<<: *stool, id: stool_c, at: [420, 252]}
      - {<<: *stool, id: stool_d, at: [860, 252]}
    actions:
      - {kind: play, target: ada, animation: sit, args: {on: stool_a}}
      - {kind: play, target: bo, animation: sit, args: {on: stool_b}}
      - {kind: play, target: cy, animation: sit, args: {on: stool_c}}
      - {kind: play, target: bot, animation: sit, args: {on: stool_d}}
  - {id: stand, continue: sit, duration: auto, actions: [{kind: play, target: ada, animation: all, args: {act: stand}, start: 0.4}]}

  - id: reach
    set: row
    duration: auto
    entities:
      - &table {id: table_a, kind: prop, file: art/table.svg, scale: 1.4, at: [-560, 216]}
      - {<<: *table, id: table_b, at: [-90, 216]}
      - {<<: *table, id: table_c, at: [120, 216]}
      - {<<: *table, id: table_d, at: [880, 216]}
      - &mug {id: mug_a, kind: prop, file: art/mug.svg, scale: 1.4, at: [-560, 121]}
      - {<<: *mug, id: mug_b, at: [-90, 121]}
      - {<<: *mug, id: mug_c, at: [120, 121]}
      - {<<: *mug, id: mug_d, at: [880, 121]}
    actions:
      - {kind: play, target: ada, animation: reach, args: {to: mug_a}}
      - {kind: play, target: bo, animation: reach, args: {to: mug_b}}
      - {kind: play, target: cy, animation: reach, args: {to: mug_c}}
      - {kind: play, target: bot, animation: reach, args: {to: mug_d}}
  - id: drink
    continue: reach
    duration: auto
    actions:
      - {kind: play, target: ada, animation: drink, args: {what: mug_a}}
      - {kind: play, target: bo, animation: drink, args: {what: mug_b}}
      - {kind: play, target: cy, animation: drink, args: {what: mug_c}}
      - {kind: play, target: bot, animation: drink, args: {what: mug_d}}
  - id: put_down
    continue: drink
    duration: auto
    actions:
      - {kind: play, target: ada, animation: put_down}
      - {kind: play, target: bo, animation: put_down, args: {on: table_b}}
      - {kind: play, target: cy, animation: put_down}
      - {kind: play, target: bot, animation: put_down, args: {on: table_d}}

  - id: wipe
    set: row
    duration: auto
    entities:
      - {<<: *table, id: table_a, at: [-560, 216]}
      - {<<: *table, id: table_b, at: [-90, 216]}
      - {<<: *table, id: table_c, at: [120, 216]}
      - {<<: *table, id: table_d, at: [880, 216]}
    actions:
      - {kind: play, target: ada, animation: wipe, args: {on: table_a}}
      - {kind: play, target: bo, animation: wipe, args: {on: table_b}}
      - {kind: play, target: cy, animation: wipe, args: {on: table_c}}
      - {kind: play, target: bot, animation: wipe, args: {on: table_d}}

  - id: pick_up
    set: row
    duration: auto
    entities:
      - {<<: *mug, id: mug_a, at: [-600, 268]}
      - {<<: *mug, id: mug_b, at: [-110, 268]}
      - {<<: *mug, id: mug_c, at: [120, 268]}
      - {<<: *mug, id: mug_d, at: [860, 268]}
    actions:
      - {kind: play, target: ada, animation: pick_up, args: {what: mug_a}}
      - {kind: play, target: bo, animation: pick_up, args: {what: mug_b}}
      - {kind: play, target: cy, animation: pick_up, args: {what: mug_c}}
      - {kind: play, target: bot, animation: pick_up, args: {what: mug_d}}
  - id: give
    set: row
    duration: auto
    entities:
      - {<<: *mug, id: mug_a, at: [-600, 268]}
      - {<<: *mug, id: mug_d, at: [860, 268]}
    actions:
      - {kind: play, target: ada, animation: pick_up, args: {what: mug_a, instant: true}}
      - {kind: play, target: bot, animation: pick_up, args: {what: mug_d, instant: true}}
      - {kind: play, target: ada, animation: give, args: {to: bo}}
      - {kind: play, target: bot, animation: give, args: {to: cy}}

  - id: handshake
    set: row
    duration: auto
    actions:
      - {kind: play, target: ada, animation: handshake, args: {with: bo}}
      - {kind: play, target: cy, animation: handshake, args: {with: bot}}
  - id: hug
    continue: handshake
    duration: auto
    actions:
      - {kind: play, target: bo, animation: hug, args: {with: ada}}
      - {kind: play, target: bot, animation: hug, args: {with: cy}}

  - id: talk
    set: row
    duration: auto
    dialogue:
      - {speaker: ada, to: bo, text: "Somebody has been drinking from my mug.", emotion: angry}
      - {speaker: bo, text: "I have no idea what you could possibly mean.", emotion: afraid}
      - {speaker: bot, to: cy, text: "Should we tell her that there are four of them?"}
      - {speaker: cy, text: "Not yet. This is much too good.", emotion: amused}
