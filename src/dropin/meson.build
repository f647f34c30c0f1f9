uses = [config, systemd]
sources = files(
  'cycles.c',
  'output.c',
  'render.c',
  'unit-file.c',
  'wiring.c',
)
