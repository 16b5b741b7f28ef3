"""Each person's phone gets what is meant to alert them, and no more."""

from tests.support.teams import Company


def test_a_maintainers_phone_gets_only_what_is_addressed_to_the_team(hub, telegram):
    company = Company(hub)
    maintainers = telegram.pair(hub, company["maintainer"])
    hub.home.set("bots.nightly.muted", True)  # The local person's, and so not theirs.
    private, owned = company.ask(), company.ask(team="ops")
    addressed = company.ask(bot="nightly", team="ops", to_team=True)
    maintainers.receive(addressed["id"])
    sent = "".join(letter["text"] for letter in maintainers.letters())
    assert [each for each in (private, owned) if f"Approval {each['id']}" in sent] == []
    assert "no such request" in maintainers.send(f"yes {private['id']}")
    assert f"{owned['id']}: Allowed" in maintainers.send(f"yes {owned['id']}")
