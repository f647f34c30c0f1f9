uses = [operation]
sources = files(
  'findings.c',
)
