uses = [rule, sqlite, threads]
sources = files(
  'backlog.c',
  'damage.c',
  'database.c',
  'events.c',
  'line-file.c',
  'record.c',
  'schema.c',
  'state.c',
  'store.c',
  'thread.c',
  'tidy.c',
)
