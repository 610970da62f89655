import subprocess
import sys

import pytest

from talkcue import languages
from talkcue.errors import TalkcueError
from talkcue.job import Job
from talkcue.models.download import ModelRefused
from talkcue.translate import catalogue, loading


@pytest.fixture
def hub_fails_for_opus(french, monkeypatch):
    def install(error):
        real = loading.prepared

        def prepared(name, *arguments, **options):
            if "opus" in name:
                raise error
            return real(name, *arguments, **options)

        monkeypatch.setattr(loading, "prepared", prepared)

    return install


def test_the_catalogue_serves_its_languages_both_ways():
    promised = "ar zh nl fa fr de it pl pt ro ru sl es tr"
    assert set(promised.split()) <= set(catalogue.targets_from("en"))
    for code in languages.codes():
        listings = catalogue.models_for("en", code) + catalogue.models_for(code, "en")
        assert not listings or catalogue.known_answer(code)
        assert all(listing.size_bytes and listing.licence for listing in listings)
        assert all(languages.find(listing.token[:3]) == code for listing in listings if listing.token)
    for code in catalogue.targets_from("en"):
        assert catalogue.route(code, "en") == ((code, "en"),)


def test_other_pairs_pivot_through_english():
    assert catalogue.route("de", "fr") == (("de", "en"), ("en", "fr"))
    with pytest.raises(TalkcueError, match="from English into Zulu"):
        catalogue.route("en", "zu")


def test_a_refusal_selects_the_next_model_with_a_notice(hub_fails_for_opus):
    hub_fails_for_opus(ModelRefused("No."))
    notices = []
    assert loading.open_translator("en", "de", Job(on_notice=notices.append)).name == "google-t5/t5-small"
    assert "does not offer Helsinki-NLP/opus-mt-en-de" in notices[0]
    with pytest.raises(TalkcueError, match="No model can be had to translate English into Dutch"):
        loading.open_translator("en", "nl", Job())


def test_a_network_failure_selects_nothing(hub_fails_for_opus):
    hub_fails_for_opus(TalkcueError("Cannot download."))
    with pytest.raises(TalkcueError, match="Cannot download"):
        loading.open_translator("en", "fr", Job())


def test_a_folder_without_a_model_is_named(tmp_path):
    with pytest.raises(TalkcueError, match="not a transformers model"):
        loading.open_translator("en", "fr", Job(), str(tmp_path))


def test_translating_imports_neither_torch_nor_transformers(french):
    script = f"""
import sys
from talkcue.job import Job
from talkcue.translate.loading import open_translator
print(open_translator("en", "fr", Job(), {french.name!r}).translate(["Yes."], Job())[0].text)
print({{"torch", "transformers"}} & set(sys.modules))
"""
    assert subprocess.check_output([sys.executable, "-c", script], text=True).split() == ["Oui.", "set()"]
