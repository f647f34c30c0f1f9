uses = [monit]
sources = files(
  'entries.c',
  'fixture.c',
  'includes.c',
  'secrets.c',
  'services.c',
  'settings.c',
  'syntax.c',
)
