"""`plainly languages`."""


def languages() -> None:
    """List the languages that can be detected, and what else each supports.

    The output is a table with tabs between its columns. No native speaker has checked any
    language's repairs. They were measured on public corpora, on model-labelled posts, or on noise
    put into clean text; docs/normalization.md says which, for each language.
    """
    from plainly.analysis.support import supported
    from plainly.language.identifier import shipped_identifier

    identifier = shipped_identifier()
    print("code\tname\tscript\talso")
    for label in sorted(identifier.labels[1:]):
        name, script = identifier.names[label], identifier.scripts[label]
        print(f"{label}\t{name}\t{script}\t{', '.join(supported(label))}")
