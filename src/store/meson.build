uses = [rule, sqlite, threads]
sources = files(
  'database.c',
  'events.c',
  'record.c',
  'schema.c',
  'state.c',
  'store.c',
)
