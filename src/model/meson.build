uses = [init, rule]
sources = files(
  'build.c',
  'checks.c',
  'conditions.c',
  'generation.c',
  'rules.c',
  'shorthands.c',
  'units.c',
  'windows.c',
)
