"""A priced training launch: plan, ask with evidence, keep working, then fan out."""

import asyncio
import html
import math
from dataclasses import dataclass

import sayso

CEILING = 400.0
NODES = {f"gpu-{number:03}": 2.4 + number % 3 * 0.4 for number in range(120)}  # USD an hour
NODE_HOURS = 96

REVIEW = """\
The sweep's best run, **{name}**, reached a loss of {loss:.2f}.

| Learning rate | Node hours | At most |
|---|---|---|
| {rate} | {hours} | {cost:.0f} USD |
"""


@dataclass(frozen=True)
class Trial:
    name: str
    rate: float
    losses: list[float]


def sweep() -> list[Trial]:
    """Stands in for short training runs."""

    def losses(rate: float) -> list[float]:
        floor = 0.4 + abs(math.log10(rate / 3e-4)) / 3
        return [floor + 2 * math.exp(-step / 4) for step in range(20)]

    return [Trial(f"lr_{rate:g}", rate, losses(rate)) for rate in (1e-4, 3e-4, 1e-3)]


def table(trials: list[Trial]) -> str:
    return "run,rate,loss\n" + "".join(f"{t.name},{t.rate},{t.losses[-1]:.3f}\n" for t in trials)


def chart(trial: Trial) -> str:
    points = " ".join(f"{20 * x},{200 - 80 * y:.0f}" for x, y in enumerate(trial.losses))
    return (
        '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 400 200">'
        f'<polyline points="{points}" fill="none" stroke="#2f6fde" stroke-width="3"/></svg>'
    )


def report(trials: list[Trial]) -> str:
    items = "".join(f"<li>{html.escape(t.name)}: {t.losses[-1]:.2f}</li>" for t in trials)
    return f"<h1>Sweep report</h1><ul>{items}</ul>"


async def prepare_data() -> None:
    """Work that is needed whatever the person decides."""
    for shard in range(3):
        await asyncio.sleep(0)
        print(f"prepared shard {shard}", flush=True)


async def train(node: str, trial: Trial) -> None:
    print(f"training {trial.name} on {node}", flush=True)


async def main() -> None:
    trials = sweep()
    best = min(trials, key=lambda trial: trial.losses[-1])
    cost = NODE_HOURS * max(NODES.values())
    nodes = sayso.Question(
        id="nodes",
        prompt="Train on which nodes?",
        type="pick",
        multiple=True,
        options=[
            sayso.Option(value=name, starts=f"{NODES[name]:.2f} USD an hour") for name in NODES
        ],
    )
    async with sayso.AsyncClient(bot="nightly-train") as client:
        pending = await client.open(
            "Launch the full training run?",
            review=sayso.review(
                REVIEW,
                name=best.name,
                loss=best.losses[-1],
                rate=best.rate,
                hours=NODE_HOURS,
                cost=cost,
            ),
            outputs=[sayso.Output(name="Sweep", value=f"{len(trials)} runs")],
            spend=[sayso.Spend(name="GPU time", amount=cost, ceiling=CEILING, unit="USD")],
            files=[
                sayso.File("runs.csv", table(trials)),
                sayso.File("loss.svg", chart(best)),
                sayso.File("report.html", report(trials)),
            ],
            questions=[nodes],
            timeout="2h",
        )
        decision, _ = await asyncio.gather(pending.wait(), prepare_data())
        if not decision:
            print(f"not launched: {decision.outcome.lower()}. {decision.note}")
            return
        await asyncio.gather(*(train(node, best) for node in decision["nodes"]))
        await client.notify(f"Training has started on {', '.join(decision['nodes'])}.")


if __name__ == "__main__":
    asyncio.run(main())
