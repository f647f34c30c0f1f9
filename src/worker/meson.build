uses = [process]
sources = files(
  'fork-server.c',
  'pool.c',
  'serve.c',
  'worker.c',
)
