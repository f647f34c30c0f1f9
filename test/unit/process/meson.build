# signal.c intercepts these, so that no signal is sent on the word of a simulated /proc.
wrapped = declare_dependency(link_args: ['-Wl,--wrap=kill', '-Wl,--wrap=syscall'])
uses = [process, wrapped]
sources = files(
  'cgroup.c',
  'command.c',
  'discover.c',
  'pidfile.c',
  'proc.c',
  'signal.c',
  'simulated.c',
)
