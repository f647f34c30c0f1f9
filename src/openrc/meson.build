uses = [backend, process]
sources = files(
  'command.c',
  'daemon.c',
  'deptree.c',
  'job.c',
  'layout.c',
  'openrc.c',
  'query.c',
  'runner.c',
  'script.c',
  'state.c',
  'trail.c',
  'watch.c',
)
