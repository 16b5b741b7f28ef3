"""A real git repository for a force push to act on."""


class Diverged:
    """Each branch says "original" in a bare origin, and "rewritten" in the project."""

    def __init__(self, home, project, *branches):
        self._home, self._project, self._branches = home, project, branches
        self._bare = home.folder / "origin.git"
        self._git("init", "--bare", self._bare)
        self._git("init", "-b", "work")
        self._git("remote", "add", "origin", self._bare)
        self._git("commit", "--allow-empty", "-m", "original")
        self._git("push", "origin", *(f"work:{branch}" for branch in branches))
        self._git("commit", "--allow-empty", "--amend", "-m", "rewritten")
        for branch in branches:
            self._git("branch", branch)

    def heads(self):
        """What the origin's branches say."""
        log = ("--git-dir", self._bare, "log", "-1", "--format=%s")
        return [self._git(*log, branch) for branch in self._branches]

    def _git(self, *words):
        author = ("-c", "user.name=Test", "-c", "user.email=test@example.com")
        done = self._home.run("git", *author, *words, cwd=self._project)
        assert done.returncode == 0, done.stderr
        return done.stdout.strip()
