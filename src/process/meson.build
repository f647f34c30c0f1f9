uses = [config]
sources = files(
  'cgroup.c',
  'command.c',
  'pidfile.c',
  'proc.c',
  'signal.c',
)
