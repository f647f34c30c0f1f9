uses = [config]
sources = files(
  'authority.c',
  'cgroup.c',
  'command.c',
  'discover.c',
  'discovery-wire.c',
  'host.c',
  'identity.c',
  'match.c',
  'packages.c',
  'pidfile.c',
  'proc.c',
  'roster.c',
  'signal.c',
  'sockets.c',
  'tty.c',
  'usage.c',
)
