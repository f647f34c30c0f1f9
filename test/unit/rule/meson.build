uses = [rule]
sources = []
