uses = [rule, sqlite, threads]
sources = files(
  'backlog.c',
  'damage.c',
  'database.c',
  'events.c',
  'figures.c',
  'ledger.c',
  'line-file.c',
  'record.c',
  'rollup.c',
  'samples.c',
  'schema.c',
  'spans.c',
  'state.c',
  'store.c',
  'thread.c',
  'tidy.c',
)
