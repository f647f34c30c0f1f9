uses = [backend]
sources = files(
  'api.c',
  'connection.c',
  'job.c',
  'systemd.c',
  'watch.c',
)
