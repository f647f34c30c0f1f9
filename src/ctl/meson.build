uses = [base]
sources = []
