uses = [base]
sources = files(
  'hashmap.c',
  'quantity.c',
  'regex.c',
  'spawn.c',
  'text.c',
  'wire.c',
)
