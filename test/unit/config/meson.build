uses = [config]
sources = files(
  'environment.c',
  'field.c',
  'node.c',
  'source.c',
  'variables.c',
  'yaml.c',
)
