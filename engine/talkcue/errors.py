"""The ways in which work ends early. Any other exception is a bug."""


class TalkcueError(Exception):
    """Something that the user can put right. The message is one sentence that names the cause."""


class Cancelled(Exception):
    """The user stopped the work."""
