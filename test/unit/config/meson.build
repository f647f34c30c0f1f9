uses = [config]
sources = []
