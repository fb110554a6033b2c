"""Write a sample of every stored format: `python -m tests.formats.rebuild tests/formats/samples/N`.

Use a new N whenever a release changes a format. The folders of earlier releases stay as they are.
"""

import base64
import gzip
import json
import os
import shutil
import signal
import sqlite3
import subprocess
import sys
import tempfile
from contextlib import chdir, closing
from dataclasses import replace
from pathlib import Path

import numpy as np
import redis

from benchmarks.harness import ROOT, STORMPLAN
from benchmarks.servers import Up, eventually
from drill.night import PLAN, Night
from drill.play import Play
from stormplan.bus.envelope import seal
from stormplan.caller import Caller
from stormplan.model.advice import Retelling
from stormplan.model.goals import EventLog
from stormplan.model.messages import Post
from stormplan_desk.accounts import Accounts
from stormplan_desk.record import outbox
from stormplan_desk.record.database import Database

NIGHT = Night(messages=40, scenes=2)
PASSWORD = "the sample's password"
PLEA = "Two people are trapped on the roof of the Quay Road school"
FEEDS = 'format = 1\nlocation = [21.75, 111.95]\n\n[[source]]\nname = "sms"\nkind = "webhook"\n'
STORY = ("渔船回港避风。", "居民转移到学校。", "工人加固了海堤。", "台风在夜里登陆。")
LOG = "case,activity,goal\n" + "".join(
    f"{goal}{case},{activity},{goal}\n"
    for goal, trace in {"evacuate": "warn board drive", "shelter": "warn stock seal"}.items()
    for case in range(6)
    for activity in trace.split()
)
DOMAIN = """(define (domain quay) (:requirements :strips :typing) (:types boat)
  (:predicates (out ?b - boat) (moored ?b - boat) (lit ?b - boat))
  (:action moor :parameters (?b - boat) :precondition (out ?b)
    :effect (and (not (out ?b)) (moored ?b)))
  (:action light :parameters (?b - boat) :precondition (and) :effect (lit ?b)))"""
PROBLEM = """(define (problem night) (:domain quay) (:objects b1 b2 - boat)
  (:init (out b1) (out b2)) (:goal (and (moored b1) (moored b2))))"""


def stormplan(*arguments):
    subprocess.run([STORMPLAN, *map(str, arguments)], check=True, stdout=subprocess.DEVNULL)


def deployment(out, data):
    """Play a short night, and stop the extractor so that one more message waits on the bus."""
    data.mkdir()
    (data / "feeds.toml").write_text(FEEDS)
    with Up(data) as up, closing(Database(data / "desk/record.db")) as record:
        sp, play = up.client, Play(up.client, NIGHT, patience=600)
        play.open()
        for scene in range(NIGHT.scenes):
            play.scene(scene)
        Accounts(record).add(Caller(name="Lin", role="officer"), PASSWORD, "admin")
        token = sp.gateway.create_token("Water", "agency", ["市水务局"]).secret
        files(out, sp, play.officer.deeds.documents[0])
        os.kill(up.pids["extractor"], signal.SIGSTOP)
        sp.ingest.submit([Post(id="plea", text=PLEA)], "sms")
        with (out / "night.backup").open("wb") as file:
            assert sp.desk.backup(file) == []
        os.kill(up.pids["extractor"], signal.SIGCONT)
        eventually(lambda: sp.desk.clusters().newest > NIGHT.messages)
        with redis.Redis.from_url(up.secret("redis-url")) as store:
            keys = store.scan_iter("stormplan:goals:*:case:*")
            dump(out / "redis.json", {key.decode(): store.get(key) for key in sorted(keys)})
    for name in ("feeds.toml", "gateway/tokens.json"):
        shutil.copy(data / name, out)
    dump(out / "known.json", {"token": token})
    for name in ("desk/record.db", "ingest/ledger.db"):
        with closing(sqlite3.connect(data / name)) as db:
            db.execute("VACUUM INTO ?", [str(copy := data / "copy.db")])
        (out / f"{Path(name).name}.gz").write_bytes(gzip.compress(copy.read_bytes(), mtime=0))
        copy.unlink()
    (copy := data / "backup.db").write_bytes(gzip.decompress((out / "night.backup").read_bytes()))
    with closing(Database(copy)) as backup, backup.read() as db:
        dump(out / "bus.json", [seal(one)._asdict() for one in outbox.waiting(db, outbox.backlog)])


def files(out, sp, document):
    review = sp.desk.review(document)[0]
    sea_wall = next(duty for duty in review.duties if "海堤" in duty.object)
    review = replace(review, edited=(replace(sea_wall, within="PT2H"),))
    for kind in ("xlsx", "csv", "yaml"):
        (out / f"review.{kind}").write_bytes(sp.compiler.export_review(review, kind))
    (out / "reservoir.clone").write_bytes(sp.desk.gauge_clones(models=True)[0].model)
    model = sp.recognizer.learn(EventLog(data=LOG.encode(), name="log.csv"))
    (out / "goals.model").write_bytes(model.data)
    graded = [
        Retelling(text="".join(STORY[:count]) + "。" * copy, grade="good" if count > 2 else "poor")
        for count in range(1, 5)
        for copy in range(3)
    ]
    (out / "grader.json").write_bytes(sp.advisor.train("".join(STORY), graded).model)


def plans(out, scratch):
    times = ("--now", "2027-09-08 08:00", "--landfall", "36h", "--zone", "Asia/Shanghai")
    stormplan("plan", PLAN, "--level", "III", *times, "--unavailable", "跨海大桥", "--out", scratch)
    for name in ("plan.json", "situation.json"):
        shutil.copy(scratch / name, out)


def orders(out):
    with chdir(out):
        Path("domain.pddl").write_text(DOMAIN)
        Path("problem.pddl").write_text(PROBLEM)
        accepted = Path("accepted.jsonl")
        order = ("--orders", "Moor boat 1. Light boat 2.", "--orders-only", "--accept", accepted)
        stormplan("follow", "domain.pddl", "problem.pddl", *order)
        own_word = accepted.read_text().replace("Moor", "Zorble")
        accepted.write_text(own_word.replace(f"{out.resolve()}/", ""))
        stormplan("follow", "train", "pddl", accepted, "--out", "orders.npz")


def taggers(out, scratch):
    """A tiny network of repeating weights, which zips well, and triage heads on it."""
    import torch

    from stormplan_extractor.tagging.runtime import SHIPPED, Model
    from stormplan_extractor.training import store
    from stormplan_extractor.triage.triager import REQUEST
    from stormplan_extractor.triage.triager import SHIPPED as TRIAGE

    def repeating(*shape):
        return np.resize(np.sin(np.arange(13, dtype=np.float32)) / 4, shape)

    width, tokenizer = 32, json.loads((SHIPPED / "tokenizer.json").read_bytes())
    tokenizer["model"]["vocab"] = tokenizer["model"]["vocab"][:500]
    tokenizer["added_tokens"] = [one for one in tokenizer["added_tokens"] if one["id"] < 500]
    tokenizer["normalizer"] = None
    network = store._network({store.WORDS: torch.zeros(500, width)}, 8)
    for parameter in network.parameters():
        parameter.data = torch.from_numpy(repeating(*parameter.shape))
    with np.load(SHIPPED / "tables.npz") as shipped:
        tables = {name: shipped[name] for name in ("calibration", "ranking")}
        pooled = len(shipped["embedding"]) // len(shipped["centre"]) * width
    tables |= {"embedding": repeating(pooled, 8), "centre": repeating(8)}
    tokenizer = store.Tokenizer.from_str(json.dumps(tokenizer))
    store.save(scratch / "tagger", tokenizer, network, [PLEA], tables, {})
    model = Model(scratch / "tagger")
    dump(scratch / "embedding.json", model.embed([PLEA])[0].tolist())

    with np.load(TRIAGE / "weights.npz") as shipped:
        weights = {name: np.zeros_like(value) for name, value in shipped.items()}
    weights |= {"pooled": weights["pooled"][:pooled], "states": weights["states"][:width]}
    weights["rarity"] += 1
    weights["bias"][[0, 2 + REQUEST]] = 1
    (scratch / "triage").mkdir()
    np.savez_compressed(scratch / "triage/weights.npz", **weights)
    manifest = json.loads((TRIAGE / "manifest.json").read_bytes())
    dump(scratch / "triage/manifest.json", manifest | {"encoder": model.manifest["encoder"]})
    shutil.make_archive(out / "models", "zip", scratch)


def dump(path, value):
    text = json.dumps(value, default=lambda data: base64.b64encode(data).decode(), indent=1)
    path.write_text(text + "\n")


def main(out):
    shutil.rmtree(out, ignore_errors=True)
    out.mkdir(parents=True)
    with tempfile.TemporaryDirectory() as folder:
        os.environ["STORMPLAN_DATA"] = folder
        deployment(out, Path(folder, "data"))
        plans(out, Path(folder, "plan"))
        orders(out)
        taggers(out, Path(folder, "models"))
    image = ("--exclude-source-info", "--output", out.resolve() / "protos.binpb.gz")
    subprocess.run([STORMPLAN.with_name("buf"), "build", *image], cwd=ROOT, check=True)


if __name__ == "__main__":
    target = Path(sys.argv[1]).resolve()
    if target.parent.name != "samples":
        sys.exit("name a folder in tests/formats/samples; it is replaced")
    main(target)
