uses = [config]
sources = files(
  'environment.c',
  'field.c',
  'node.c',
  'source.c',
  'telegram.c',
  'variables.c',
  'yaml.c',
)
