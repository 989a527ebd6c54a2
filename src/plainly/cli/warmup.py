"""`plainly warmup`"""

from typing import Annotated

import typer


def warmup(
    portable: Annotated[
        bool, typer.Option(help="Also compile for other machines of the same architecture.")
    ] = True,
) -> None:
    """Compile now, so that no later run has to.

    For container images and servers. PLAINLY_CACHE names the folder of the compiled code.

    \b
    Example:
      PLAINLY_CACHE=/opt/plainly-cache plainly warmup
    """
    import plainly

    plainly.warmup(portable=portable)
