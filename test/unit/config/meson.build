uses = [config]
sources = files(
  'field.c',
  'node.c',
  'source.c',
  'variables.c',
  'yaml.c',
)
