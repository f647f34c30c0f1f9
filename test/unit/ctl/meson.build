uses = [ctl]
sources = files(
  'invocation.c',
  'json.c',
  'render.c',
)
