"""The package's exception."""


class Error(Exception):
    """A request that pfmx refuses."""

    __module__ = "pfmx"

    def __init__(
        self,
        message: str,
        status: str,
        culprits: tuple[str, ...] = (),
        suggestions: tuple[str, ...] = (),
        other_pmus: tuple[str, ...] = (),
    ) -> None:
        super().__init__(message, status, culprits, suggestions, other_pmus)
        self.message = message
        self.status = status
        """A stable name, such as "unknown_event" or "no_assignment"."""
        self.culprits = culprits
        """The events at fault, as typed. With "no_assignment" they are a minimal conflict."""
        self.suggestions = suggestions
        """What may have been meant, best first."""
        self.other_pmus = other_pmus
        """The PMUs that have the event as it was typed."""

    def __str__(self) -> str:
        # The message for a missing mask lists the masks already.
        if not self.suggestions or self.status == "missing_mask":
            return self.message
        return f"{self.message}. Did you mean {' or '.join(self.suggestions)}?"
