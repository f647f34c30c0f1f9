uses = [model, store, jansson]
sources = files(
  'census.c',
  'engine.c',
  'facts.c',
  'findings.c',
  'gates.c',
  'lock-file.c',
  'locks.c',
  'neighbours.c',
  'signals.c',
  'start.c',
  'steps.c',
  'stop.c',
  'surroundings.c',
  'survey.c',
  'sweep.c',
)
