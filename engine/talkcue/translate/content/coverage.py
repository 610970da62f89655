"""Says which checks a translation did not get, so that unchecked never looks like checked."""

from dataclasses import dataclass

from talkcue import languages
from talkcue.i18n import _
from talkcue.models.catalogue import meaning_model
from talkcue.text.negation import knows_negations


@dataclass(frozen=True, slots=True)
class Coverage:
    """How fully a translation from `source` into `target` was checked."""

    source: str
    target: str
    has_encoder: bool

    @property
    def lacks_encoder(self) -> bool:
        """Whether a download would let more be checked."""
        return not self.has_encoder and meaning_model(self.source, self.target) is not None

    @property
    def gaps(self) -> list[str]:
        """A sentence for each check that was left out."""
        messages = []
        if self.lacks_encoder:
            messages.append(
                _("{language} is not checked for unrelated text until the model for that is downloaded.")
            )
        elif not self.has_encoder:
            messages.append(_("{language} cannot be checked against {source} for unrelated text."))
        if not (knows_negations(self.source) and knows_negations(self.target)):
            messages.append(_("{language} cannot be checked against {source} for negations."))
        language, source = languages.name(self.target), languages.name(self.source)
        return [message.format(language=language, source=source) for message in messages]
