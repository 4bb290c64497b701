class UserError(Exception):
    """A fault that the user can mend. Its text names the cause and the remedy."""
