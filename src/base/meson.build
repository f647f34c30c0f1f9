uses = [libsystemd, pcre2]
sources = files(
  'alloc.c',
  'arena.c',
  'buffer.c',
  'clock.c',
  'error.c',
  'hashmap.c',
  'io.c',
  'log.c',
  'loop.c',
  'quantity.c',
  'regex.c',
  'spawn.c',
  'strings.c',
  'text.c',
  'user.c',
  'wire.c',
)
