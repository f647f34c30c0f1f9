uses = [process]
sources = files(
  'cgroup.c',
  'command.c',
  'pidfile.c',
  'proc.c',
)
