formatVersion: 1
command: [node, server.js]
env: {DATA_DIR: "{dir}"}
allow-writes: true
time: 2m

setup:
  - {tool: create_board, arguments: {name: main}}
values:
  board: [main]
  add_card.priority: [low, high]
reads: [export_board]
masks: [revision, 'request #\d+']
unordered: [cards]
busy: ['locked by']
failed: ['^Sorry']
settle: 200ms
