"""The errors that bad input can cause. Each message is one line that names the cause."""


class PlainlyError(Exception):
    """The base of every error that is the input's fault and not plainly's."""


class InputError(PlainlyError, ValueError):
    """A text, file or option that cannot be used."""


class NotTextError(InputError, TypeError):
    """A value that is neither text nor missing."""


class ModelError(PlainlyError, ValueError):
    """A model file that is missing, damaged, of another kind or too new."""
