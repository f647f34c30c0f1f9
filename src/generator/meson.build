uses = [dropin]
sources = files(
  'generate.c',
)
