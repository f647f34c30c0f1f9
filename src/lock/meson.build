uses = [process, jansson]
sources = files(
  'gate.c',
  'lock-file.c',
  'locks.c',
)
