uses = [check]
sources = files(
  'controller.c',
  'job.c',
  'list.c',
  'state.c',
)
