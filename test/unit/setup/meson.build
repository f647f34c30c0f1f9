uses = [wizard]
sources = files(
  '../process/simulated.c',
  'batch.c',
  'candidates.c',
  'fixture.c',
  'literal.c',
  'main-file.c',
  'scan.c',
  'wizard.c',
)
