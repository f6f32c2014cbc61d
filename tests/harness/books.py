"""Made-up catalogues of any size."""

import random

THEMES = {
    "volcanoes": "volcano magma lava eruption caldera crater basalt pumice geyser tephra",
    "baking": "bread flour yeast dough oven pastry sourdough crust butter biscuit",
    "sailing": "yacht mast anchor harbour rudder keel spinnaker mooring regatta tiller",
    "chess": "bishop gambit pawn rook checkmate endgame castling knight stalemate blunder",
}


def themed_books(count, words=20, seed=0):
    """Each book draws its words from one theme, which is its label in the scheme `theme`."""
    chance = random.Random(seed)
    for number in range(count):
        theme = list(THEMES)[number % len(THEMES)]
        drawn = chance.choices(THEMES[theme].split(), k=words)
        yield {"id": f"b{number:06d}", "title": drawn[0], "toc": drawn[1:], "subjects": {"theme": [theme]}}


THEME_VOCABULARY = b"""id,parent,label,terms
nature,,Nature,
volcanoes,nature,Volcanoes,magma; lava; eruption
leisure,,Leisure,
baking,leisure,Baking,bread; flour; yeast
sailing,leisure,Sailing,yacht; mast; anchor
chess,leisure,Chess,bishop; gambit; pawn
"""
"""It knows only the first few words of each theme."""
