uses = [config]
sources = files(
  'cgroup.c',
  'command.c',
  'discover.c',
  'identity.c',
  'match.c',
  'pidfile.c',
  'proc.c',
  'roster.c',
  'signal.c',
  'sockets.c',
)
