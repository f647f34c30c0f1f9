uses = [session, declare_dependency(include_directories: include_directories('../process'))]
sources = files(
  '../process/simulated.c',
  'multiplexed.c',
  'ssh.c',
)
