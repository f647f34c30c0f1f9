uses = [check, threads, cc.find_library('dl', required: false)]
sources = files(
  'assertion.c',
  'check.c',
  'command.c',
  'fixture.c',
  'http.c',
  'path.c',
  'process.c',
  'redis.c',
  'result.c',
  'tcp.c',
)
