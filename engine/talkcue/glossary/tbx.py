"""TBX, the format in which translation tools exchange term bases."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from lxml import etree

from talkcue import languages
from talkcue.errors import TalkcueError
from talkcue.files.io import read_bytes
from talkcue.glossary.model import ANY_LANGUAGE, GlossaryEntry, join_notes
from talkcue.i18n import _, ngettext
from talkcue.language_tags import best_fit, closest_variant, same_language, serves
from talkcue.languages import language_of_tag
from talkcue.limits import MAX_TEXT_BYTES
from talkcue.tables.table import clean_cell

_XML_LANG = "{http://www.w3.org/XML/1998/namespace}lang"
# We read the elements of TBX-Basic 2008. These are their names in TBX 3 and in the fuller dialects.
_RENAMED = {"conceptEntry": "termEntry", "langSec": "langSet", "termSec": "tig", "ntig": "tig"}
_TYPED = {"definition": "descrip", "context": "descrip", "administrativeStatus": "termNote"}
_STATUS_TYPES = ("normativeAuthorization", "usageStatus", "Status", "status")  # untranslated
_UNWANTED_STATUSES = ("deprecated", "superseded", "forbidden", "notrecommended", "obsolete", "rejected")
_NOTE_TYPES = ("definition", "explanation", "context", "example", "usagenote", "note", "comment")
_NOTE_TAGS = ("descrip", "termNote", "note")


@dataclass(frozen=True, slots=True)
class _Term:
    """One way to name a concept in one language."""

    text: str
    status: str  # such as "preferredterm-admn-sts", in lower case and without spaces, or empty
    notes: tuple[str, ...]  # on its concept, on its language and on itself


Concept = dict[str, list[_Term]]  # the terms that may be used in each language, the preferred one first


def read_tbx(
    path: Path, spoken: str, targets: Sequence[str], on_notice: Callable[[str], None]
) -> list[GlossaryEntry]:
    """Return an entry for each term in the spoken language, with its preferred translations."""
    root = _parse(path)
    units = list(root.iter("termEntry"))
    concepts = [_concept(unit) for unit in units]
    present = list(dict.fromkeys(code for concept in concepts for code in concept))
    if not present:
        return []
    closest = closest_variant((code for code in present if code not in targets), spoken)
    source = closest or _other_source(root, present, targets)
    if spoken and not same_language(source, spoken):
        message = _("{path} has no {spoken} terms, so the terms are those in {other}.")
        on_notice(message.format(path=path, spoken=languages.name(spoken), other=languages.name(source)))
    lacking = sum(not _source_terms(concept, source) for concept in concepts)
    if lacking:
        message = ngettext(
            "{path}: left out {count} entry with no {language} term that may be used.",
            "{path}: left out {count} entries with no {language} term that may be used.",
            lacking,
        )
        on_notice(message.format(path=path, count=lacking, language=languages.name(source)))
    return [
        _entry(term, concept, source, targets, is_kept=_needs_no_translation(unit))
        for unit, concept in zip(units, concepts, strict=True)
        for term in _source_terms(concept, source)
    ]


def _source_terms(concept: Concept, source: str) -> list[_Term]:
    """Return the concept's terms in the source's language. Some entries may have another variant of it."""
    return concept.get(closest_variant(concept, source) or "", [])


def _other_source(root: Any, present: Sequence[str], targets: Sequence[str]) -> str:
    """Choose the terms' language: the file's own or else its first, but a target only as a last resort."""
    declared = language_of_tag(root.get(_XML_LANG, ""))
    candidates = [declared, *present] if declared and declared in present else present
    others = (code for code in candidates if not any(serves(code, target) for target in targets))
    return next(others, candidates[0])


def _parse(path: Path) -> Any:
    """Parse the file, and give its elements the names of TBX-Basic 2008."""
    parser = etree.XMLParser(resolve_entities=False, no_network=True, remove_comments=True, remove_pis=True)
    try:
        root = etree.fromstring(read_bytes(path, MAX_TEXT_BYTES).lstrip(), parser)
    except etree.XMLSyntaxError as error:
        message = _("{path} cannot be read as TBX: {cause}.")
        raise TalkcueError(message.format(path=path, cause=error.msg.rstrip("."))) from error
    for element in root.iter(etree.Element):
        name = etree.QName(element).localname
        if name in _TYPED:
            element.set("type", name)
        element.tag = _RENAMED.get(name) or _TYPED.get(name) or name
        if element.get("type") in _STATUS_TYPES:
            element.tag = "termNote"
            element.set("type", "administrativeStatus")
    etree.cleanup_namespaces(root)
    return root


def _concept(unit: Any) -> Concept:
    concept: Concept = {}
    concept_notes = _notes_in(unit.xpath("*[not(self::langSet)]"))
    for node in unit.iterfind("langSet"):
        if code := language_of_tag(node.get(_XML_LANG, "")):
            notes = concept_notes + _notes_in(node.xpath("*[not(self::tig)]"))
            concept.setdefault(code, _usable_terms(_term(group, notes) for group in node.iterfind("tig")))
    return {code: terms for code, terms in concept.items() if terms}


def _term(group: Any, outer_notes: tuple[str, ...]) -> _Term:
    status = group.xpath("string(.//termNote[@type='administrativeStatus'])")
    return _Term(
        clean_cell(group.xpath("string(.//term)")),
        "".join(status.casefold().split()),
        outer_notes + _notes_in([group]),
    )


def _notes_in(elements: Iterable[Any]) -> tuple[str, ...]:
    """Return the definitions, examples and remarks in the elements, without the administrative notes."""
    return tuple(
        clean_cell(note.xpath("string()"))
        for element in elements
        for note in element.iter(*_NOTE_TAGS)
        if note.get("type", "note").casefold() in _NOTE_TYPES
    )


def _needs_no_translation(unit: Any) -> bool:
    answer: str = unit.xpath("string(.//descrip[@type='Translation needed'])")
    return answer.strip().casefold() == "no"


def _usable_terms(terms: Iterable[_Term]) -> list[_Term]:
    """Return the terms that are not forbidden, the preferred one first."""
    usable = [term for term in terms if term.text and not term.status.startswith(_UNWANTED_STATUSES)]
    return sorted(usable, key=lambda term: not term.status.startswith("preferred"))


def _entry(
    term: _Term, concept: Concept, source: str, targets: Sequence[str], *, is_kept: bool
) -> GlossaryEntry:
    text, source = term.text, closest_variant(concept, source) or source
    translations = {code: terms[0].text for code, terms in concept.items() if code != source}
    if is_kept:
        translations[ANY_LANGUAGE] = text
    fitting = [best_fit(translations, target) for target in targets] if targets else translations
    wanted = [concept[code] for code in fitting if code and code in concept]
    notes = list(term.notes)
    synonyms = []
    for preferred, *others in wanted:
        notes += preferred.notes
        synonyms += [other.text for other in others]
    if synonyms:
        notes.append(_("Also allowed: {terms}").format(terms=", ".join(synonyms)))
    return GlossaryEntry(text, (), translations, join_notes(notes))
