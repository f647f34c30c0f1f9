uses = [backend, process]
sources = files(
  'daemon.c',
  'deptree.c',
  'job.c',
  'launch.c',
  'layout.c',
  'openrc.c',
  'query.c',
  'runner.c',
  'script.c',
  'state.c',
  'trail.c',
  'watch.c',
)
