uses = [lock, systemd]
sources = files(
  'await.c',
  'fence.c',
  'gate.c',
  'support.c',
)
