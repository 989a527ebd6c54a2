"""Parts, lemmas, stems, stop words, casing and expansions of the standard forms."""
