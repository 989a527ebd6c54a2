"""Labels each token with its language, or as a name, by a linear-chain CRF.

`words` scores each lexeme in every language, `roles` picks a text's three likely languages by a
`policy`, `observations` gathers both for a chunk, `features` turns them into rows of weights,
`decoding` sums those into emission scores, and `crf` finds the best path and the marginals.
"""
