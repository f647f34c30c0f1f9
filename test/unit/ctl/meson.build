uses = [ctl]
sources = files(
  'chart.c',
  'invocation.c',
  'json.c',
  'render.c',
)
