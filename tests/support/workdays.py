"""A working day: agents in real repositories, each posting what its hook would."""

import time

from tests.support.homes import payload
from tests.support.waiting import eventually

CART = '''"""The shopping cart."""

from decimal import Decimal

TAX_RATE = Decimal("0.19")


def total(items, discount=0):
    """The price to pay, in cents."""
    subtotal = sum(item.price * item.count for item in items)
    taxed = subtotal * (1 + TAX_RATE)
    return round(taxed - discount)
'''
CHOICES = """The slow part is `LIKE '%…%'` over 2.1 million rows. There are two ways out:

1. **A trigram index.** One migration, about 40 ms a query.
2. **A search service.** Forgives typos, but is one more thing to run.

Which of the two should I build?"""
THEME = """Dark theme is in. It follows the system, and a switch in the footer overrides it.

- Colours moved to **CSS variables** in `theme.css`
- Code blocks use the same palette

```sh
npm run preview
```"""

LONG_PATH = "packages/storefront/src/components/checkout/payment/methods/SavedCardList.test.tsx"


class Agent:
    """One conversation, in a repository of its own."""

    def __init__(self, hub, project, branch, task, agent="claude-code"):
        self.hub, self.run, self._agent = hub, project, agent
        self.folder = hub.home.user / "code" / project
        self.folder.mkdir(parents=True)
        self._calls = 0
        self.git("init", "-b", branch)
        self.commit("Begin", "README.md")
        self._task = task

    def git(self, *words, author="Test", hours_ago=0):
        who = ("-c", f"user.name={author}", "-c", "user.email=test@example.com")
        when = f"{int(time.time()) - 3_600 * hours_ago} +0000"
        dates = {"GIT_AUTHOR_DATE": when, "GIT_COMMITTER_DATE": when}
        done = self.hub.home.run("git", *who, *words, cwd=self.folder, env=dates)
        assert done.returncode == 0, done.stderr

    def write(self, name, text="text\n"):
        (path := self.folder / name).parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text)
        return str(path)

    def commit(self, subject, name, text=None, **options):
        self.write(name, text or subject)
        self.git("add", name)
        self.git("commit", "-m", subject, **options)

    def send(self, event, **changes):
        sent = payload(event, self._agent, session_id=self.run, cwd=str(self.folder), **changes)
        self.hub.bot.post(f"/v1/hooks/{self._agent}", json=sent, timeout=None)
        self.hub.settle()

    def begin(self):
        self.send("UserPromptSubmit", prompt=self._task)
        return self

    def step(self, tool, error=None, ends=True, **arguments):
        call = self._call(tool, arguments)
        self.send("PreToolUse", **call)
        if error:
            self.send("PostToolUseFailure", **call, error=error)
        elif ends:
            self.send("PostToolUse", **call)
        return self

    def hook(self, event, tool="Bash", **arguments):
        sent = payload(event, self._agent, session_id=self.run, cwd=str(self.folder))
        sent |= self._call(tool, arguments)
        if event == "PermissionRequest":
            del sent["tool_use_id"]  # The agents send none with a prompt.
        return self.hub.home.hook(sent, self._agent)

    def ask(self, event, tool="Bash", **arguments):
        """Make a call that waits for the person, and return its request."""
        known = {request["id"] for request in self.hub.waiting()}
        self.hook(event, tool, **arguments)
        return eventually(
            lambda: [each for each in self.hub.waiting() if each["id"] not in known], "its request"
        )[0]

    def say(self, reply):
        self.send("Stop", last_assistant_message=reply)
        return self

    def _call(self, tool, arguments):
        self._calls += 1
        return {"tool_name": tool, "tool_input": arguments, "tool_use_id": f"call-{self._calls}"}


def force_push(hub):
    infra = Agent(hub, "infra", "main", "Tidy the commit history before review.")
    infra.git("init", "--bare", origin := hub.home.folder / "infra.git")
    infra.git("remote", "add", "origin", origin)
    infra.commit("Raise the pool size to 40", "pool.tf", author="Teammate", hours_ago=2)
    infra.commit("Rotate the signing key", "keys.tf", author="Teammate", hours_ago=1)
    infra.git("push", "-u", "origin", "main")
    infra.git("fetch")
    infra.git("reset", "--hard", "HEAD~2")
    for subject in ("Split the network module", "Tag every bucket", "Pin the providers"):
        infra.commit(subject, "main.tf")
    infra.begin().step("Bash", command="git rebase -i --autosquash HEAD~6")
    infra.step("Bash", "rejected: fetch first", command="git fetch && git push --dry-run")
    purpose = "I squashed the fix-ups. The push was rejected, so I will force it."
    return infra.ask("PreToolUse", command="git push --force origin main", description=purpose)


def busy_day(hub):
    """Nine agents and a nightly job. Returns the gravest request."""
    hub.clock.skip(minutes=-30)
    hub.notify("Sent the weekly report to 14 people.", bot="nightly-report")
    hub.clock.skip(minutes=10)
    blog = Agent(hub, "blog", "main", "Add a dark theme.").begin()
    for name in ("src/theme.css", "src/layout.html", "src/footer.js"):
        blog.step("Edit", file_path=str(blog.folder / name), old_string="a", new_string="b")
    blog.step("Bash", command="npm run build").say(THEME)
    hub.clock.skip(minutes=8)

    search = Agent(hub, "search", "index", "Make product search faster.").begin()
    search.step("Grep", pattern="LIKE").step(
        "Write", file_path=str(search.folder / "bench/search.py"), content=""
    )
    search.step("Bash", command="pytest -q").say(CHOICES)
    hub.clock.skip(minutes=3)
    docs = Agent(hub, "docs-site", "links", "Fix the broken links.").begin()
    for _ in range(5):
        docs.step("Bash", "Exit code 1\nCannot find module 'jest'", command="npm test")

    billing = Agent(hub, "billing", "tax", "Apply the discount before the tax.").begin()
    billing.step("Read", file_path=billing.write("src/tax.py")).step("TodoWrite", todos=[])
    billing.step("Bash", "Exit code 1", command="pytest tests/test_tax.py -x")
    billing.step("Edit", ends=False, file_path=billing.write("src/tax.py"))
    hub.clock.skip(minutes=2)
    mobile = Agent(hub, "mobile", "rn-upgrade", "Upgrade React Native.").begin()
    mobile.step("Bash", ends=False, command="pod install")
    hub.clock.skip(minutes=3)
    shop = Agent(hub, "shop-api", "rates", "Add the shipping rates.", "codex").begin()
    shop.step("Bash", ends=False, command="pytest tests/test_rates.py")
    web = Agent(hub, "web-app", "cart-fix", "Fix the cart's total.", "codex").begin()
    web.ask("PermissionRequest", command="npm install", description="It needs the network.")
    hub.clock.skip(minutes=4)
    return force_push(hub)


def long_requests(hub):
    """Requests in which every name and label is longer than a small window is wide."""
    project, branch = "customer-portal-frontend-monorepo", "feature/" + "saved-cards-" * 5 + "fix"
    agent = Agent(hub, project, branch, "Fix the list of saved cards.").begin()
    path = agent.write(LONG_PATH, CART)
    wide = "WHICH OF THESE MANY WAYS WOULD WORK WELL FOR EVERYONE WHO WORKS HERE " * 2
    questions = [
        {"id": "way", "prompt": wide, "other": True, "options": [wide, "<b>Neither</b> & none"]},
        {"id": "sure", "type": "score", "options": ["WWWWWWW" + end for end in "12345"]},
    ]
    evidence = {
        "outputs": [{"name": wide[:60], "value": wide[:60], "status": "failed"}],
        "spend": [{"name": wide[:60], "amount": 3e9, "ceiling": 4e9, "unit": "tokens"}],
    }
    return {
        "edit": agent.ask(
            "PermissionRequest", "Edit", file_path=path, old_string="0.19", new_string="0.07"
        ),
        "form": hub.ask("Plan it", questions=questions),
        "evidence": hub.ask("Launch it?", evidence=evidence),
    }
