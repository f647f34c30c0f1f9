uses = [base]
sources = files(
  'unit.c',
)
