import pytest

from tests.support.homes import reply_of
from tests.support.hubs import Conversation

FORCE = "git push --force origin main"


def check(hub, command, tier="low", **fields):
    call = {"bot": "ci", "tool": "bash", "input": {"command": command}, "project": "/shop"}
    response = hub.bot.post("/v1/calls", json=call | {"tier": tier, "run": "r1"} | fields)
    assert response.status_code == 200, response.text
    return response.json()


def verdict(hub, command, **fields):
    checked = check(hub, command, **fields)
    return "deny" if checked["refusal"] else "ask" if checked["request"] else "allow"


def remember(hub, command, answer="yes", via="window", **how):
    return hub.answer(check(hub, command)["request"], answer, remember=how, via=via)


def rules(hub):
    hub.settle()  # Uses are counted after the reply.
    return hub.person.get("/v1/rules").json()


def test_each_scope_reaches_its_own_and_no_further(hub):
    others = {"run": {"run": "r2"}, "project": {"project": "/blog"}, "bot": {"bot": "other"}}
    for scope in (*others, "everywhere"):
        assert remember(hub, f"make {scope}", scope=scope).status_code == 200
        found = {name: verdict(hub, f"make {scope}", **other) for name, other in others.items()}
        assert found == {name: "ask" if name == scope else "allow" for name in others}
    stranger = hub.client(hub.home.token("agent", "bob"))
    asked = stranger.post("/v1/permissions/check", json={"key": "shell:make everywhere"})
    assert asked.json()["verdict"] == "ask"


def test_a_rule_counts_its_uses_and_ends_when_it_expires_or_is_revoked(hub):
    remember(hub, "npm test -- a", prefix="npm test", lasts="1h")
    remember(hub, "make docs", "no")
    assert (verdict(hub, "npm test -- b"), verdict(hub, "ls; make docs")) == ("allow", "deny")
    denial, grant = rules(hub)
    assert (grant["key"], grant["within"], grant["uses"]) == ("shell:npm test", "/shop", 1)
    [use] = hub.person.get(f"/v1/rules/{grant['id']}/uses").json()
    assert (use["bot"], use["key"]) == ("ci", "shell:npm test -- b")

    hub.clock.skip(hours=2)
    hub.person.delete(f"/v1/rules/{denial['id']}")
    assert rules(hub) == []
    assert (verdict(hub, "npm test"), verdict(hub, "make docs")) == ("ask", "ask")


def test_the_risk_check_raises_a_tier_outranks_a_prefix_and_never_lowers(hub):
    remember(hub, "git push origin topic", prefix="git push")
    assert verdict(hub, "ls", tier="trivial") == verdict(hub, "git push origin x") == "allow"
    assert verdict(hub, "git push origin x", tier="high") == "ask"
    held = check(hub, FORCE, tier="trivial")["request"]
    assert held["permission"]["tier"] == "high"
    assert verdict(hub, "make x", permission="shell:git push") == "ask"


def test_a_rule_against_a_file_stops_a_patch_that_touches_it(hub):
    hub.person.post("/v1/rules", json={"effect": "deny", "key": "edit:/shop/.env"})
    for line, expected in [
        ("Update File: b.py", "allow"),
        ("Update File: .env ", "deny"),
        ("Delete File: app/../.env", "deny"),
    ]:
        patch = {"patch": "*** Add File: a.py" + "\n" * 100_000 + f"*** {line}\n"}
        call = {"tool": "apply_patch", "input": patch, "folder": "/shop", "tier": "trivial"}
        assert bool(check(hub, "", **call)["refusal"]) is (expected == "deny")


def test_what_cannot_be_remembered_is_refused_and_stays_open(hub):
    token = "ghp_" + "a1" * 15
    for command, how, cause in [
        (FORCE, {}, "high-risk"),
        (f"mytool login {token}", {}, "credential"),
        ("python build.py", {"prefix": "python"}, "can run anything"),
        ("npm test; make x", {"prefix": "npm test"}, "no prefix covers"),
        ("npm test", {"prefix": "npm test; rm"}, "begins no part"),
        ("npm test", {"prefix": "npm *"}, "wildcards"),
        ("npm test", {"false_alarm": True}, "risk check held"),
        ("sayso answer k3f9 yes", {"false_alarm": True}, "risk check held"),
        (FORCE, {"false_alarm": True, "scope": "everywhere"}, "own project"),
        (FORCE, {"false_alarm": True, "via": "api"}, "only the window"),
    ]:
        before = len(hub.waiting())
        refused = remember(hub, command, **how)
        assert (refused.status_code, cause in refused.text) == (422, True), refused.text
        assert len(hub.waiting()) == before + 1
    assert hub.answer(hub.ask(), remember={}).status_code == 422
    assert rules(hub) == []
    assert remember(hub, f"mytool login {token}", prefix="mytool login").status_code == 200
    assert verdict(hub, f"mytool login {token}") == "allow"
    assert token not in hub.person.get(f"/v1/rules/{rules(hub)[0]['id']}/uses").text


def test_a_false_alarm_is_not_checked_again_in_that_project_alone(hub):
    assert remember(hub, FORCE, false_alarm=True).status_code == 200
    assert verdict(hub, FORCE, tier="trivial") == "allow"
    assert verdict(hub, FORCE, project="/blog") == verdict(hub, f"{FORCE} x") == "ask"


@pytest.mark.sqlite_only
def test_rules_answer_a_coding_agent_s_prompt_and_stop_its_calls(hub):
    def decision(reply):
        output = reply["hookSpecificOutput"]
        return output.get("permissionDecision") or output["decision"]["behavior"]

    talk = Conversation(hub)
    prompt = talk.start("PermissionRequest", "npm test")
    hub.answer(hub.opened(), remember={"prefix": "npm test"})
    assert decision(reply_of(prompt)) == "allow"
    assert decision(talk.send("PermissionRequest", "npm test -- --ci")) == "allow"

    hub.person.post("/v1/rules", json={"effect": "deny", "key": "shell:make", "is_prefix": True})
    assert decision(talk.send("PreToolUse", "cd x && make all")) == "deny"
    assert len(hub.person.get("/v1/requests?all=1").json()) == 1


def add(hub, effect, key, **terms):
    return hub.person.post("/v1/rules", json={"effect": effect, "key": key} | terms)


def test_a_deny_sees_all_that_the_risk_check_sees(hub):
    add(hub, "deny", "shell:git push", is_prefix=True)
    add(hub, "deny", "shell:sudo", is_prefix=True)
    add(hub, "deny", "edit:/shop/.env")
    for command in [
        "flock /tmp/lock git push",
        "ionice -c 3 git push",
        "echo 'git push' | sh",
        "echo 'sudo ls' | sh",
        "G=git; $G push",
        "echo 'git push' > go.sh; sh go.sh",
        "python -c \"import os; os.system('git push')\"",
        "docker exec app git push",
        "git add .\\src\\; git push origin topic",
        "cd app; sed -i s/a/b/ ../.env",
    ]:
        assert verdict(hub, command, folder="/shop") == "deny", command
    for tool, arguments in [
        ("Monitor", {"command": "git push"}),
        ("PowerShell", {"command": "cd app; GIT.EXE push"}),
        ("mcp__runner__execute", {"command": "git push"}),
        ("mcp__runner__execute", {"language": "shell", "code": "git push"}),
    ]:
        assert verdict(hub, "", tool=tool, input=arguments) == "deny", tool
    for command in ("echo 'git push' > notes.txt", "git log --grep 'git push'", "cat .env"):
        assert verdict(hub, command, folder="/shop") == "ask", command


def test_a_rule_that_could_never_take_effect_is_refused_with_the_reason(hub):
    here = {"scope": "project", "within": "/shop"}
    denial = add(hub, "deny", "shell:docker", is_prefix=True).json()
    for effect, key, terms, cause in [
        ("allow", "shell:git push origin main", {}, "allow `kind:push main` in a project"),
        ("allow", "shell:git push --force", {"is_prefix": True}, "it is always asked"),
        ("allow", "shell:sayso answer", {"is_prefix": True}, "answers Sayso's requests"),
        ("allow", "shell:docker ps", here, f"rule {denial['id']} denies this"),
        ("deny", "shell:git push *", {}, "no wildcards"),
        ("allow", "edit:/shop/*", {}, "`kind:edit` allows all edits"),
        ("deny", "edit:src/app.py", here, "full path"),
        ("allow", "fetch:https://example.com/docs", {}, "only the host"),
        ("allow", "tool:Bash", {}, "never as a whole"),
        ("allow", "kind:overwrite-history", here, "always asked"),
        ("allow", "kind:push", here, "name what it is aimed at"),
        ("allow", "kind:pushes", here, "no such kind"),
        ("allow", "kind:merge", {}, "one conversation or one project"),
        ("deny", "kind:merge", here, "can only be allowed"),
    ]:
        refused = add(hub, effect, key, **terms)
        assert (refused.status_code, cause in refused.text) == (422, True), refused.text
    assert len(rules(hub)) == 1
    assert add(hub, "allow", "shell:git reset --hard").status_code == 201


def test_an_edited_rule_keeps_its_id_and_uses_and_loses_its_false_alarm(hub):
    made = add(hub, "allow", "shell:make docs").json()
    assert verdict(hub, "make docs") == "allow"
    path, new = f"/v1/rules/{made['id']}", {"effect": "deny", "key": "shell:make site"}
    assert hub.bot.put(path, json=new).status_code == 403
    hub.settle()
    edited = hub.person.put(path, json=new).json()
    assert (edited["id"], edited["uses"]) == (made["id"], 1)
    assert (verdict(hub, "make docs"), verdict(hub, "make site")) == ("ask", "deny")
    hub.person.delete(path)
    assert "has ended" in hub.person.put(path, json=new).text

    remember(hub, FORCE, false_alarm=True)
    other = {"effect": "allow", "key": "shell:rm -rf ~", "scope": "project", "within": "/shop"}
    assert not hub.person.put(f"/v1/rules/{rules(hub)[0]['id']}", json=other).json()["false_alarm"]


def test_all_edits_in_a_project_can_be_allowed_from_a_prompt(hub):
    def edit(path):
        return {"tool": "Edit", "input": {"file_path": path}, "folder": "/shop"}

    outside = check(hub, "", **edit("/blog/a.py"))["request"]
    assert hub.answer(outside, "yes", remember={"by_kind": True}).status_code == 422
    hub.answer(check(hub, "", **edit("a.py"))["request"], "yes", remember={"by_kind": True})
    assert [(rule["key"], rule["within"]) for rule in rules(hub)] == [("kind:edit", "/shop")]
    assert [verdict(hub, "", **edit(path)) for path in ("src/b.py", "../b.py")] == ["allow", "ask"]


def test_no_allow_lets_the_command_of_a_bot_with_no_hooks_out_of_its_sandbox(hub):
    remember(hub, "npm test -- a", prefix="npm test")
    outside = {"command": "npm test", "dangerouslyDisableSandbox": True}
    assert verdict(hub, "npm test") == "allow"
    request = check(hub, "", input=outside)["request"]
    assert request["leaves_sandbox"]
    assert hub.answer(request, remember={}).status_code == 422
    # To any other tool, such a word is an ordinary argument.
    hub.person.post("/v1/rules", json={"effect": "allow", "key": "tool:get_ticket"})
    assert verdict(hub, "", tool="get_ticket", input={"escalate": True}) == "allow"
