uses = [lock]
sources = files(
  'locks.c',
)
