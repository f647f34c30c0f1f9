uses = [process, sandbox]
sources = files(
  'fork-server.c',
  'pool.c',
  'serve.c',
  'worker.c',
)
