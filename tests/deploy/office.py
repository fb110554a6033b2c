"""Run on the gateway's network: plays one scene of the drill, and prints what came out wrong."""

import json
import sys

import stormplan
from drill.night import FEWEST, Night
from drill.outcome import mistakes
from drill.play import Play

if __name__ == "__main__":
    with stormplan.connect("localhost:50051", token=input(), ca=sys.argv[1], timeout=120) as sp:
        play = Play(sp, Night(FEWEST, 1))
        play.whole()
        print(json.dumps(mistakes(play)))
