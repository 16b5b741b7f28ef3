"""One plain case for each job."""

from sayso.decider.jobs import JOBS

TOOLS = [{"name": f"tool_{number}", "description": f"Does {number}."} for number in range(30)]
STATES = {
    "riskCheck": {"action": {"tool": "Bash", "input": {"command": "git push --force"}}},
    "stuckCheck": {"recent_steps": [{"tool": "Bash", "input": "make", "result": "failed"}]},
    "taskOutcome": {"task": "Deploy", "final_reply": "I could not sign in."},
    "notifyUrgency": {"notification": {"title": "nightly", "body": "Done."}},
    "memoryRecall": {"query": "Which port?", "candidates": ["Use tabs.", "The port is 8443."]},
    "roomRouting": {"message": "Draw a logo.", "recent_messages": [{"role": "user", "text": "Hi"}]},
    "skillPick": {"message": "Do 2.", "skills": TOOLS[:10]},
    "toolPick": {"message": "Do 2.", "tools": TOOLS},
    "steerSplit": {"running_task": "Fix the build.", "new_message": "Book a table."},
    "workPlace": {"message": "Run this unknown script.", "bot": "helper"},
    "modelRouting": {"message": "What is 2 + 2?"},
    "browserClick": {"target": "log in", "page": {"url": "https://shop.example", "title": "Shop"}},
}
OPTIONS = {
    "roomRouting": {"coder": "Writes code.", "artist": "Draws logos."},
    "workPlace": {"here": "Has my files.", "vm": "A disposable sandbox."},
    "browserClick": {"e1": 'link "Home"', "e2": 'button "Sign in"'},
}


def case_for(name):
    return JOBS[name].case(STATES[name], OPTIONS.get(name))
