uses = [model, terminal]
sources = files(
  'batch.c',
  'callings.c',
  'candidates.c',
  'discover.c',
  'existing.c',
  'filter.c',
  'fitting.c',
  'literal.c',
  'main-file.c',
  'obstacles.c',
  'profiles.c',
  'report.c',
  'residents.c',
  'scan.c',
  'service-file.c',
  'transaction.c',
)
