"""Codex."""

from sayso.agents.agent import marked
from sayso.agents.codex import installer, rollout
from sayso.agents.codex.hooks import CodexHooks
from sayso.agents.events import CallProposed, PermissionAsked


class Codex(CodexHooks):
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

    settings_files = staticmethod(installer.settings_files)
    connect = staticmethod(installer.connect)
    disconnect = staticmethod(installer.disconnect)
    is_installed = staticmethod(installer.is_installed)
    obstacle = staticmethod(installer.obstacle)

    def reviews_itself(self, asked: PermissionAsked) -> bool:
        return rollout.is_auto_review(asked.transcript)

    def escalates(self, asked: CallProposed | PermissionAsked) -> bool:
        return rollout.is_escalating(asked.transcript)

    def resume_command(self, run: str, text: str) -> list[str]:
        return [self.program, "exec", "resume", "--skip-git-repo-check", "--", run, "-"]

    def queue_command(self, run: str, text: str) -> list[str]:
        # With no `--resume` it would lie unread once its terminal has closed.
        return [self.program, "queue", "--resume", f"--thread={run}", f"--message={marked(text)}"]
