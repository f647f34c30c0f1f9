uses = [daemon]
sources = files(
  'episode.c',
  'letter.c',
)
