uses = [model]
sources = []
