"""Changes a project's glossary, and finds the translations that this outdates."""

from talkcue.document.model import Document, Translation
from talkcue.document.patch import Patch
from talkcue.editing.settings import change_constraints
from talkcue.glossary.model import Glossary
from talkcue.translate.constraints.term_match import changed_terms, find_terms


def change_glossary(document: Document, glossary: Glossary) -> Patch:
    """Change the glossary. Sentences with a term whose translation has changed are translated again."""
    before, after = document.settings, glossary.applied_to(document.settings)
    changed = {code: changed_terms(before.renderings, after.renderings, code) for code in before.targets}

    def is_affected(record: Translation) -> bool:
        terms = changed.get(record.language, {})
        return bool(find_terms(record.source_text, terms, before.language, record.language))

    return change_constraints(document, after, is_affected)
