uses = [daemon]
sources = files(
  'bot-messages.c',
  'episode.c',
  'letter.c',
  'metronome.c',
  'password.c',
  'visitors.c',
)
