uses = [model, store]
sources = files(
  'census.c',
  'engine.c',
  'facts.c',
  'findings.c',
  'gates.c',
  'neighbours.c',
  'signals.c',
  'start.c',
  'steps.c',
  'stop.c',
  'surroundings.c',
  'survey.c',
  'sweep.c',
)
