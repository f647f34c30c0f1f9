uses = [config, systemd]
sources = files(
  'cycles.c',
  'early.c',
  'output.c',
  'render.c',
  'wiring.c',
)
