"""What a measurement says about an answer, besides its numbers."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field


@dataclass(frozen=True)
class Note:
    sentence: str
    implied: Mapping[str, float] = field(default_factory=dict)  # a weight's field name -> the factor it is off by
    about: str | None = None  # the one quantity that it explains; by default all

    def explains(self, quantity: str | None) -> bool:
        return self.about is None or quantity is None or self.about == quantity


@dataclass
class Notes:
    """Of one trial."""

    causes: list[Note] = field(default_factory=list)
    remarks: list[Note] = field(default_factory=list)
    unchecked: list[str] = field(default_factory=list)
    postponed: list[Callable[[], object]] = field(default_factory=list)

    def complete(self) -> None:
        """Does the postponed work, once. A diagnosis that breaks down leaves the verdict as it is."""
        while self.postponed:
            try:
                self.postponed.pop(0)()
            except Exception as cause:
                self.remarks.append(Note(f"A diagnosis could not be made: {type(cause).__name__}: {cause}"))
