uses = [backend, worker, libcurl]
sources = files(
  'check.c',
  'registry.c',
  'result.c',
  'run.c',
  'service/service.c',
)
