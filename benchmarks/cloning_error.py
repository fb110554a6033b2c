"""What learning error does to direct and indirect controllers of a double integrator.

The operator glides to the goal along speed = -RATE * position, so that its action there is
-RATE * speed. All three controllers repeat that run exactly until error is added to their output.
`python -m benchmarks.cloning_error` draws docs/cloning-error.svg.
"""

import numpy as np
from numpy.typing import NDArray

from benchmarks.harness import ROOT, Report

RATE, TICK, STEPS, RUNS = 0.5, 0.1, 300, 200
SIGMAS = np.linspace(0, 0.5, 11)
CONTROLLERS = ("direct", "direct, given the feedback law", "indirect")


def distances(controller: str, biased: bool) -> NDArray[np.float64]:
    """Return, for each sigma, the mean distance from the goal over the run's last third."""
    rng, shape = np.random.default_rng(0), (len(SIGMAS), RUNS)
    position, speed, total = np.full(shape, -1.0), np.full(shape, RATE), np.zeros(shape)
    speed_spread = RATE * np.exp(-RATE * TICK * np.arange(STEPS)).std()
    for step in range(STEPS):
        error = rng.normal(0, 1, shape) * SIGMAS[:, None] * speed_spread
        error = np.abs(error) if biased else error
        if controller == "indirect":
            action = (-RATE * (position + TICK * speed) + error - speed) / TICK
        else:
            # One path cannot show how the operator would come back to it.
            astray = 0 if controller == "direct" else speed + RATE * position
            action = -RATE * (speed + astray) + RATE * error
        position, speed = position + TICK * speed, speed + TICK * action
        total += np.abs(position) * (step >= STEPS * 2 // 3)
    mean: NDArray[np.float64] = total.mean(1) / (STEPS // 3)
    return mean


def run(report: Report) -> None:
    for biased in (False, True):
        for controller in CONTROLLERS:
            name = f"{'biased' if biased else 'unbiased'} error of 0.3, {controller}"
            report.figure(name, 100 * distances(controller, biased)[6], "% of start")


def draw() -> None:
    import matplotlib
    from matplotlib.figure import Figure

    matplotlib.rcParams["svg.fonttype"], matplotlib.rcParams["svg.hashsalt"] = "none", "stormplan"
    figure = Figure((8, 3.2), layout="constrained")
    for biased, axes in enumerate(figure.subplots(1, 2, sharey=True, squeeze=False)[0]):
        for controller, style in zip(CONTROLLERS, ("o-", "s--", "^:"), strict=True):
            axes.plot(SIGMAS, distances(controller, bool(biased)), style, label=controller, ms=4)
        axes.set_title("biased error" if biased else "unbiased error")
        axes.set_xlabel("σ, as a share of the signal's spread")
    figure.axes[0].set_ylabel("distance from the goal (start = 1)")
    figure.axes[0].legend(frameon=False)
    figure.savefig(ROOT / "docs/cloning-error.svg", metadata={"Date": None})


if __name__ == "__main__":
    draw()
