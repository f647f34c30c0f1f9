uses = [base, sandbox, libmicrohttpd]
sources = files(
  'access.c',
  'actions.c',
  'assets.c',
  'exchange.c',
  'gather.c',
  'health.c',
  'metrics.c',
  'panels.c',
  'query.c',
  'reads.c',
  'routes.c',
  'server.c',
  'stream.c',
  'uplink.c',
)
