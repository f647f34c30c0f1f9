uses = [process]
sources = []
