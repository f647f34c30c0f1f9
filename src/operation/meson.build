uses = [model, session, store]
sources = files(
  'button.c',
  'census.c',
  'control.c',
  'engine.c',
  'facts.c',
  'findings.c',
  'gates.c',
  'neighbours.c',
  'sessions.c',
  'signals.c',
  'start.c',
  'steps.c',
  'stop.c',
  'surroundings.c',
  'survey.c',
  'sweep.c',
)
