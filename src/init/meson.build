uses = [config, systemd]
sources = files(
  'init.c',
)
