uses = [check]
sources = []
