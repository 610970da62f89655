from talkcue_app.editor.state.messages import BRIEF_MS


def test_a_brief_warning_goes_by_itself_or_gives_way_to_the_next(editor):
    messages = editor.messages
    messages.warn_briefly("One.")
    messages.warn_briefly("Two.")
    assert messages.warning == "Two."
    editor.loop.advance(BRIEF_MS)
    assert not messages.warning


def test_the_last_three_warnings_stay_and_a_brief_one_cannot_take_them_away(editor):
    for text in ("One.", "Two.", "Two.", "Three."):
        editor.messages.warn(text)
    editor.messages.warn_briefly("Four.")
    assert editor.messages.warning == "Two.\nThree.\nFour."
    editor.loop.advance(BRIEF_MS)
    assert editor.messages.warning == "One.\nTwo.\nThree."


def test_a_refusal_gives_way_to_the_next_warning_even_below_a_lasting_one(editor):
    messages = editor.messages
    messages.offer("The captions roll.", "file.repair")
    messages.warn_briefly("The times are locked.")
    messages.warn("The text is timed.")
    assert messages.warning == "The captions roll.\nThe text is timed."
    messages.warn_briefly("The times are locked.")
    editor.loop.advance(BRIEF_MS)
    assert "locked" not in messages.warning and messages.offered_commands == ["file.repair"]


def test_an_offer_is_withdrawn_only_by_its_own_command(editor):
    editor.messages.offer("The disk is full.", "file.save_as")
    editor.messages.withdraw("file.repair")
    assert editor.messages.offered_commands == ["file.save_as"]
    editor.messages.withdraw("file.save_as")
    assert not editor.messages.warning and not editor.messages.offered_commands


def test_the_engines_notices_stay_their_time_whatever_follows_them(editor):
    editor.messages.notify("Text goes to the server.")
    editor.messages.notify("A weaker model.")
    editor.messages.warn_briefly("The times are locked.")
    assert editor.messages.warning == "Text goes to the server.\nA weaker model.\nThe times are locked."
    editor.loop.advance(BRIEF_MS)
    assert not editor.messages.warning


def test_each_offer_keeps_its_button_and_withdrawing_one_spares_the_other_warnings(editor):
    messages = editor.messages
    messages.warn("Three cues could not be read.")
    messages.offer("The captions roll.", "file.repair")
    messages.offer("The disk is full.", "file.save_as")
    assert messages.offered_commands == ["file.repair", "file.save_as"]
    messages.withdraw("file.repair")
    assert messages.warning == "Three cues could not be read.\nThe disk is full."


def test_a_warning_that_a_notice_quotes_is_shown_once_and_keeps_its_button(editor):
    editor.messages.offer("A model is missing.", "help.download")
    editor.messages.notify("A model is missing. Passages are not checked.")
    assert editor.messages.warning == "A model is missing. Passages are not checked."
    assert editor.messages.offered_commands == ["help.download"]
