"""Codex. Its hooks speak Claude Code's dialect, but for what lets a call run."""

from sayso.agents import display
from sayso.agents.agent import Agent, Reply, marked
from sayso.agents.claude_code import replies
from sayso.agents.codex import installer, payloads, rollout
from sayso.agents.events import CallProposed, PermissionAsked
from sayso.core.requests import Request


class Codex(Agent):
    name = installer.NAME
    title = "Codex"
    program = "codex"
    mcp_client = "codex-mcp-client"
    uses_powershell = True
    types_unseen = True  # WORKAROUND: https://github.com/openai/codex/issues/46372
    first_step = (
        "start `codex` and trust Sayso's hooks where it says “Hooks need review”, or under "
        "/hooks; until then it skips them without a word"
    )

    read = staticmethod(payloads.read)
    show = staticmethod(display.call_or_edit)
    deny = staticmethod(replies.deny)
    tell = staticmethod(replies.tell)
    brief = staticmethod(replies.brief)
    keep_going = staticmethod(replies.keep_going)
    settings_files = staticmethod(installer.settings_files)
    connect = staticmethod(installer.connect)
    disconnect = staticmethod(installer.disconnect)
    is_installed = staticmethod(installer.is_installed)
    obstacle = staticmethod(installer.obstacle)

    def reviews_itself(self, asked: PermissionAsked) -> bool:
        return rollout.is_auto_review(asked.transcript)

    def escalates(self, asked: PermissionAsked) -> bool:
        return rollout.is_escalating(asked.transcript)

    def allow(self, asked: CallProposed | PermissionAsked, request: Request | None) -> Reply:
        # Before a call, Codex takes an "allow" for a hook that has failed.
        return replies.allow(asked, None) if isinstance(asked, PermissionAsked) else None

    def resume_command(self, run: str, text: str) -> list[str]:
        return [self.program, "exec", "resume", "--skip-git-repo-check", "--", run, "-"]

    def queue_command(self, run: str, text: str) -> list[str]:
        # With no `--resume` it would lie unread once its terminal has closed.
        return [self.program, "queue", "--resume", f"--thread={run}", f"--message={marked(text)}"]
