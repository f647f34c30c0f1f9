uses = [generator]
sources = files(
  'generate.c',
)
