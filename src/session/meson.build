uses = [check]
sources = files(
  'jobs.c',
  'multiplexed.c',
  'session.c',
  'ssh.c',
)
