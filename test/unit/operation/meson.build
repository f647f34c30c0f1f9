uses = [operation]
sources = files(
  'findings.c',
  'locks.c',
)
