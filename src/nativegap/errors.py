"""The one error that is shown without a traceback."""


class UserError(Exception):
    """A fault that the user can fix. The message names the file, the item and the remedy."""
