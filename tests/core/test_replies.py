import pytest
from hypothesis import given
from hypothesis import strategies as st

from sayso.core.errors import InvalidInput
from sayso.core.ids import short_ids
from sayso.core.replies import MAX_REPLY_CHARS, Instruction, parse_reply

YES, NO = Instruction("k3f9", True), Instruction("k3f9", False)
OTHER_YES, OTHER_NO = Instruction("m2ab", True), Instruction("m2ab", False)
SYNONYMS = {True: ["yes", "approve", "allow"], False: ["no", "deny"]}
GRAMMAR = {*SYNONYMS[True], *SYNONYMS[False], "always", "all", "and"}

ids = st.from_regex(r"[a-z][2-9][a-z2-9]{2,4}", fullmatch=True)
instructions = st.one_of(
    st.builds(Instruction, ids, st.booleans(), st.booleans()),
    st.builds(Instruction, st.none(), st.booleans()),
)
prose = st.from_regex(r"[a-zé']{1,8}|[?>\"`]", fullmatch=True).filter(lambda w: w not in GRAMMAR)


@st.composite
def messages(draw):
    """Instructions, and any of the ways to write them."""
    meant, text = draw(st.lists(instructions, min_size=1, max_size=5, unique=True)), ""
    for each in meant:
        verdict = "always " * each.always + draw(st.sampled_from(SYNONYMS[each.yes]))
        if each.request is None:
            text += f"{verdict} all"
        else:
            named = draw(st.sampled_from(["%s", "[%s]", "{%s}", "(%s)"])) % each.request
            text += draw(st.sampled_from([f"{verdict} {named}", f"{named} {verdict}"]))
        text += draw(st.sampled_from([" ", ", ", "; ", "\n", "\r\n", ". ", " and ", "\u00a0"]))
    return meant, draw(st.sampled_from([str.lower, str.upper, str.title]))(text)


@pytest.mark.parametrize(
    ("text", "meant"),
    [
        ("k3f9 yes", [YES]),
        ("no k3f9", [NO]),
        ("  Approve [K3F9]! ", [YES]),
        ("{ k3f9 }: deny", [NO]),
        ("always yes k3f9", [Instruction("k3f9", True, always=True)]),
        ("always no(k3f9)", [Instruction("k3f9", False, always=True)]),
        ("Yes all.", [Instruction(None, True)]),
        ("no all", [Instruction(None, False)]),
        ("yes k3f9, m2ab", [YES, OTHER_YES]),
        ("k3f9 and m2ab no", [NO, OTHER_NO]),
        ("yes k3f9 m2ab no", [YES, OTHER_NO]),
        ("k3f9 yes m2ab no", [YES, OTHER_NO]),
        ("yes k3f9 yes k3f9", [YES]),
    ],
)
def test_each_form_is_read(text, meant):
    assert parse_reply(text) == meant


@pytest.mark.parametrize(
    ("text", "why"),
    [
        ("yes, all good", "“good”"),
        ("yes, all", "needs an id"),
        ("don't approve k3f9", "“don't”"),
        ("approve k3f9?", "“?”"),
        ("yes k3f9 if the tests pass", "“if”"),
        ("yes k3f9 no wait", "“wait”"),
        ("yes k3f9 (later)", "later"),
        ("yes k3f9 10am", "10am"),
        ("> yes k3f9", "“>”"),
        ("yes [k3f9)", "“[”"),
        ("no\u200b k3f9", "U+200B"),
        ("no yes k3f9", "needs an id"),
        ("no k3f9 yes", "needs an id"),
        ("yes\nk3f9", "needs an id"),
        ("yes", "needs an id"),
        ("k3f9", "needs an id"),
        ("yes k3f9 m2ab p4cd no", "unclear"),
        ("always yes all", "takes ids"),
        (" \n", "no answer"),
        ("yes k3f9" + " " * MAX_REPLY_CHARS, "at most 2,000"),
    ],
    ids=lambda value: ascii(value[:30]),
)
def test_anything_else_is_refused_with_the_reason(text, why):
    with pytest.raises(InvalidInput) as refused:
        parse_reply(text)
    assert why in str(refused.value)


def test_every_id_that_sayso_makes_can_be_named():
    candidates = short_ids()
    for made in (next(candidates) for _ in range(18)):
        assert parse_reply(f"yes {made}") == [Instruction(made, True)]


@given(messages())
def test_a_message_means_what_was_written_or_is_called_unclear(message):
    meant, text = message
    try:
        read = parse_reply(text)
    except InvalidInput as error:
        read = str(error)
    assert read == meant or "unclear" in read


@given(st.lists(instructions.filter(lambda each: each.request), min_size=1, unique=True))
def test_one_instruction_a_line_is_never_unclear(meant):
    lines = [f"{each.request} {'always ' * each.always}{SYNONYMS[each.yes][0]}" for each in meant]
    assert parse_reply("\n".join(lines)) == meant


@given(messages(), prose, st.data())
def test_one_word_of_prose_anywhere_makes_it_no_reply(message, word, data):
    words = message[1].split(" ")
    words.insert(data.draw(st.integers(0, len(words))), word)
    with pytest.raises(InvalidInput):
        parse_reply(" ".join(words))


@given(st.lists(st.sampled_from([*sorted(GRAMMAR), "k3f9", ",", "\n", ":", "("]) | st.text()))
def test_nothing_is_read_into_a_text_that_it_does_not_say(words):
    text = " ".join(words)
    try:
        read = parse_reply(text)
    except InvalidInput:
        read = []
    for each in read:
        assert (each.request or "all") in text.lower()
        assert any(word in text.lower() for word in SYNONYMS[each.yes])
        assert not each.always or "always" in text.lower()
