uses = [base]
sources = files(
  'output.c',
  'table.c',
)
