"""`plainly languages`."""


def languages() -> None:
    """List the languages that can be detected, and what else each supports.

    The output is a table with tabs between its columns. The last two say what `normalize` repairs,
    and how that was checked.
    """
    from plainly.analysis.support import checks, repairs, supported
    from plainly.language.identifier import shipped_identifier

    identifier = shipped_identifier()
    print("code\tname\tscript\talso\trepairs\tchecked")
    for label in sorted(identifier.labels[1:]):
        name, script = identifier.names[label], identifier.scripts[label]
        also, kinds = ", ".join(supported(label)), ", ".join(repairs(label))
        print(label, name, script, also, kinds, checks(label), sep="\t")
