uses = [config]
sources = files(
  'credential.c',
  'environment.c',
  'field.c',
  'node.c',
  'source.c',
  'telegram.c',
  'templates.c',
  'variables.c',
  'yaml.c',
)
