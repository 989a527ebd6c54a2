"""Compiles every kernel ahead of its first use."""

import plainly
from plainly.engine.compile_aside import compile_for_other_machines
from plainly.subwords.warming import warm_subwords


def warmup(*, portable: bool = True) -> None:
    """Compile all kernels into the cache and load the models, for images and servers.

    With `portable`, the cache also serves other machines of the same architecture.
    """
    sample = ["Well-known words r goooood, arent they?", "Wo bist du? 😀"]
    plainly.tokenize([*sample, "今天下雨"])
    plainly.split_sentences("**So.** It is.")
    plainly.tokenize(sample, by="character")
    plainly.tokenize(sample)
    plainly.analyze("kal tmrw milte hain")
    plainly.expand(sample)
    plainly.analyze(["#gamenight"], lang="en").to_arrow()
    plainly.analyze(sample).to_arrow()
    plainly.analyze(["Gartenzwergmützen"], lang="de").to_arrow()
    odd = ["<b>𝐅𝐫𝐞𝐞</b> cafÃ©s at 7 pm &lt;3 #gamenight, call 212 555 0147", "she's been"]
    plainly.Pipeline.preset("search").analyze(odd).to_arrow()
    plainly.Pipeline.preset("training").run(odd)
    plainly.add_noise(sample)
    plainly.edit_distance("teh", "the")
    plainly.Pipeline(normalizer="han-baldwin").normalize("it shuld be", lang="en")
    plainly.report(["blorp blorp"], lang="en")
    warm_subwords(sample)
    if portable:
        compile_for_other_machines()
