uses = [store]
sources = files(
  'store.c',
)
