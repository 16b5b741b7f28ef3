def test_rules_are_made_listed_with_their_uses_and_revoked(hub, person):
    made = person("rules", "add", "allow", "shell:npm  test", "--prefix", "--bot", "ci")
    rule_id = made.stdout.split()[0]
    proposal = {"type": "shell", "description": "Test", "payload": {"command": "npm test -w"}}
    hub.bot.post("/v1/actions", json=proposal | {"bot": "ci"})
    assert person("rules").stdout == f"{rule_id}  allow  shell:npm test …  (for ci, 1 use)\n"
    assert "npm test -w" in person("rules", "uses", rule_id).stdout
    assert f"Test  (decided by rule {rule_id})" in person("actions").stdout
    assert person("rules", "revoke", rule_id.upper()).returncode == 0
    assert person("rules", "--json").stdout == "[]\n"


def test_a_rule_reaches_this_machine_s_agents_whatever_the_approver_s_name(hub, home, sayso):
    anns = hub.client(home.token("agent", "ann"))
    for key, options, reached in [("a:own", [], hub.bot), ("a:named", ["--person", "ann"], anns)]:
        sayso("rules", "add", "deny", key, *options, token=home.token("approver", "ann"))
        for bot in (hub.bot, anns):
            verdict = bot.post("/v1/permissions/check", json={"key": key}).json()["verdict"]
            assert verdict == ("deny" if bot is reached else "ask")


def test_a_rule_that_makes_no_sense_is_refused_with_the_cause(hub, person):
    for words, cause in [
        (["add", "allow", "billing"], "type:context"),
        (["add", "allow", "shell:sudo", "--prefix"], "can run anything"),
        (["add", "deny", "a:b", "--bot", "x", "--run", "y"], "at most one"),
        (["revoke", "zzzz"], "no rule 'zzzz'"),
    ]:
        refused = person("rules", *words)
        assert (refused.returncode, cause in refused.stderr) == (2, True), refused.stderr


def test_a_rule_is_edited_in_place_and_a_kind_is_listed_in_words(hub, person):
    made = person("rules", "add", "allow", "kind:push main", "--run", "r1", "--for", "2h")
    rule_id = made.stdout.split()[0]
    edited = person("rules", "edit", rule_id, "--key", "kind:push develop")
    assert edited.stdout.startswith(
        f"{rule_id}  allow  pushes to develop  (in run r1, 0 uses, until"
    )
