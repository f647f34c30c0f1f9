uses = [control, setup]
sources = files(
  'dialogue.c',
  'filesystems.c',
  'guests.c',
  'interfaces.c',
  'leftovers.c',
  'mount.c',
  'network.c',
  'questions.c',
  'service.c',
  'type.c',
  'volume.c',
  'wizard.c',
)
