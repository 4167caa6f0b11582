"""Input checks, search, graph and solver. Nothing here is needed to follow the paper."""
