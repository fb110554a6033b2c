"""The bicycle of Randløv and Alstrøm (1998), steered by the handlebar torque alone."""

import numpy as np

from stormplan.model.cloning import CloneSettings, Knowledge
from stormplan_cloner.functions.piecewise import Floats
from stormplan_cloner.systems.system import Flags, System

SPEED, GRAVITY, WHEELBASE, HEIGHT, FRONT, RADIUS = 10 / 3.6, 9.82, 1.11, 0.94, 0.66, 0.34
FRAME, RIDER, TYRE = 15.0, 60.0, 1.7
MASS, SPIN, DISC = FRAME + RIDER, SPEED / RADIUS, TYRE * RADIUS**2
INERTIA = 13 / 3 * FRAME * HEIGHT**2 + RIDER * (HEIGHT + 0.30) ** 2
FALLEN, LOCK = np.pi / 15, 1.3963
DISTANCE, NEAR = 100.0, 10.0


class Bicycle(System):
    """Radians, positive to the left. After the four angles and rates, a state holds the front
    and back tyres' places, measured from the goal, and the heading."""

    states = ("tilt", "tilt_rate", "handlebar", "handlebar_rate", "goal_angle", "goal_distance")
    defaults = CloneSettings(
        form="qualitative",
        actions=("torque",),
        dependent=("handlebar",),
        drop=("handlebar_rate", "goal_distance"),
        knowledge=Knowledge(
            limits={"handlebar": (-LOCK, LOCK)}, fixed=(dict.fromkeys(states, 0.0),)
        ),
    )
    horizons = (10,)
    choices = (-2.0, 0.0, 2.0)
    limit, tick, unit = 10_800, 0.01, "s"
    trials = ("varied", "standard", "displaced")
    delay, unsteadiness = 4, (0.04,)

    def start(self, count: int) -> Floats:
        state, bearing = np.zeros((count, 9)), np.full(count, -np.pi / 2)
        if self.trial == "varied":
            state[:, :3] = self.rng.uniform(-1, 1, (count, 3)) * [0.05, 0.1, 0.1]
            bearing = self.rng.uniform(-np.pi / 2, np.pi / 2, count)
        state[:, 6], state[:, 7] = DISTANCE * np.sin(bearing), -DISTANCE * np.cos(bearing)
        state[:, 4:6] = state[:, 6:8] + [0, WHEELBASE]
        return state

    def step(self, state: Floats, action: Floats) -> tuple[Floats, Flags, Flags]:
        tilt, tilt_rate, bar, bar_rate, xf, yf, xb, yb, heading = state.T
        dt, lean = self.tick, tilt
        if self.trial == "displaced":
            lean = tilt + np.arctan(self.rng.uniform(-0.02, 0.02, len(tilt)) / HEIGHT)
        front, back = np.abs(np.sin(bar)) / WHEELBASE, np.abs(np.tan(bar)) / WHEELBASE
        centre = back / np.hypot((WHEELBASE - FRONT) * back, 1)
        turning = (
            np.sign(bar) * SPEED**2 * (TYRE * RADIUS * (front + back) + MASS * HEIGHT * centre)
        )
        falling = MASS * HEIGHT * GRAVITY * np.sin(lean)
        falling -= np.cos(lean) * (DISC * SPIN * bar_rate + turning)
        bar_rate = bar_rate + dt * (action[:, 0] - 1.5 * DISC * SPIN * tilt_rate) / (DISC / 2)
        tilt_rate = tilt_rate + dt * falling / INERTIA
        tilt, bar = tilt + dt * tilt_rate, (bar + dt * bar_rate).clip(-LOCK, LOCK)

        stride = SPEED * dt
        way = heading + bar + np.sign(heading + bar) * np.arcsin(stride * front / 2)
        xf, yf = xf - stride * np.sin(way), yf + stride * np.cos(way)
        way = heading + np.sign(heading) * np.arcsin(stride * back / 2)
        xb, yb = xb - stride * np.sin(way), yb + stride * np.cos(way)
        length = np.hypot(xf - xb, yf - yb)
        slack = (WHEELBASE - length) / length * (np.abs(WHEELBASE - length) > 0.01)
        xb, yb = xb + (xb - xf) * slack, yb + (yb - yf) * slack
        heading = np.arctan2(xb - xf, yf - yb)
        state = np.array([tilt, tilt_rate, bar, bar_rate, xf, yf, xb, yb, heading]).T
        return state, np.hypot(xf, yf) <= NEAR, np.abs(tilt) > FALLEN

    def observe(self, state: Floats) -> Floats:
        x, y, heading = state[:, 4], state[:, 5], state[:, 8]
        angle = (np.arctan2(x, -y) - heading + np.pi) % (2 * np.pi) - np.pi
        return np.column_stack([state[:, :4], angle, np.hypot(x, y)])

    def intend(self, seen: Floats) -> Floats:
        handlebar: Floats = 4 * seen[:, :1] + seen[:, 1:2] - 0.2 * seen[:, 4:5].clip(-0.5, 0.5)
        return handlebar

    def handle(self, intention: Floats, now: Floats) -> Floats:
        short = intention - now[:, 2:3] - 0.06 * now[:, 3:4]
        return np.where(np.abs(short) > 0.006, 2 * np.sign(short), 0.0)
