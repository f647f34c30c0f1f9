uses = [backend]
sources = files(
  'api.c',
  'connection.c',
  'glance.c',
  'history.c',
  'job.c',
  'systemd.c',
  'watch.c',
)
