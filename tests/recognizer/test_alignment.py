import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from benchmarks.goals_speed import peer_cost, peer_net
from stormplan.errors import BadInput
from stormplan.model.goals import GoalSettings
from stormplan_recognizer.learning import learn
from stormplan_recognizer.model import Model
from stormplan_recognizer.nets.alignment import Aligner
from stormplan_recognizer.nets.automaton import expand, expand_parts
from stormplan_recognizer.nets.discovery import discover
from stormplan_recognizer.nets.net import Example, Net, Transition
from stormplan_recognizer.nets.pnml import read_pnml, write_pnml
from stormplan_recognizer.nets.repair import repair
from stormplan_recognizer.recognition import Recognition
from tests.recognizer.made import recognition, wander

traces = st.lists(st.sampled_from("abcdez"), max_size=7).map(tuple)
logs = st.lists(st.lists(st.sampled_from("abcde"), min_size=1, max_size=5), min_size=1, max_size=5)
trees = st.recursive(
    st.sampled_from(["'a'", "'b'", "'c'", "'d'", "'e'", "tau"]),
    lambda inner: st.builds(
        "{}( {}, {} )".format, st.sampled_from(["->", "X", "+", "*"]), inner, inner
    ),
    max_leaves=8,
)


def costs(net, trace):
    """The optimal cost of each prefix, from the empty one."""
    model = Recognition(Model(settings=GoalSettings(), nets={"goal": net}, origin="nets"))
    state = model.start()
    found = model.score(state)[1]
    for activity in trace:
        found += model.score(model.advance(state, [activity]))[1]
    return found


def peer_costs(peer, trace):
    # pm4py's default variant can miss the optimum on a net that repeats a label.
    exact = "dijkstra_no_heuristics"
    return [peer_cost(peer, trace[:n], exact) for n in range(len(trace) + 1)]


def mined(log, miner="dfm", keep=1.0):
    return discover([Example("g", tuple(trace)) for trace in log], miner, keep)


def side_by_side(count):
    steps = (Transition(f"s{i}", (2 * i,), (2 * i + 1,)) for i in range(count))
    ready = range(0, 2 * count, 2)
    return Net(tuple(steps), tuple(ready), (tuple(place + 1 for place in ready),))


@pytest.mark.slow
@settings(max_examples=120)
@given(trees, traces)
def test_every_prefix_costs_what_pm4py_says_on_nets_with_loops_and_concurrency(tree, trace):
    import pm4py
    from pm4py.objects.petri_net.exporter.variants.pnml import export_petri_as_string

    net, initial, final = pm4py.convert_to_petri_net(pm4py.parse_process_tree(f"->( {tree}, tau )"))
    ours = read_pnml(export_petri_as_string(net, initial, final), "tree.pnml")
    assert costs(ours, trace) == peer_costs((net, initial, final), trace)


@settings(max_examples=40)
@given(logs, st.sampled_from(["dfm", "inductive", "split"]), traces)
def test_pm4py_reads_an_exported_net_and_finds_the_same_costs(log, miner, trace):
    history = [Example("g", tuple(trace)) for trace in log]
    net = learn(history, GoalSettings(method="paper", miner=miner))[0].nets["g"]
    assert costs(net, trace) == peer_costs(peer_net(net), trace)


@given(logs, traces)
def test_the_moves_of_an_alignment_add_up_to_its_cost(log, trace):
    net = mined(log)
    automaton = expand(net)
    aligner = Aligner([[automaton]])
    matched, skipped, unexpected = aligner.explain(trace)
    edges = [edge for _, edge, _ in aligner.moves(trace) if edge is not None]
    remaining = automaton.to_go[automaton.edges[edges[-1]].target if edges else 0]
    assert sorted(matched + unexpected) == sorted(trace)
    assert len(skipped) + len(unexpected) + remaining == costs(net, trace)[-1]


@given(st.lists(st.sampled_from(["s0", "s1", "s2", "s3", "x"]), max_size=8))
def test_independent_parts_cost_what_their_product_costs(trace):
    product = Net(
        tuple(Transition(label, (s,), (t,)) for s, label, t, _ in expand(side_by_side(4)).edges),
        (0,),
        (),
    )
    whole, parts = costs(product, trace), costs(side_by_side(4), trace)
    assert whole == parts


def test_a_hundred_independent_steps_take_two_hundred_states():
    assert sum(map(len, expand_parts(side_by_side(100)))) == 200


def test_a_net_past_the_cap_gives_way_to_a_directly_follows_net_with_a_warning():
    steps = side_by_side(16)
    fork, join = Transition("go", (90,), steps.initial), Transition("end", steps.finals[0], (91,))
    net = Net((fork, *steps.transitions, join), (90,), ((91,),))
    model, (warning,) = learn([], GoalSettings(), {"wide": net})
    assert "more than 20,000 states" in warning
    assert costs(model.nets["wide"], ["go", *(f"s{i}" for i in range(16)), "end"])[-1] == 0


def test_a_net_that_cannot_end_is_refused():
    stuck = Net((Transition("a", (0,), (1,)),), (0,), ((2,),))
    with pytest.raises(BadInput, match="goal g has no run"):
        learn([], GoalSettings(), {"g": stuck})


@settings(max_examples=30)
@given(logs, st.sampled_from(["dfm", "inductive"]))
def test_an_unfiltered_net_fits_all_its_traces(log, miner):
    net = mined(log, miner)
    assert [costs(net, trace)[-1] for trace in log] == [0] * len(log)


def test_the_directly_follows_miner_drops_rare_traces():
    assert mined(["abc"] * 9 + ["axc"], keep=0.8).labels == set("abc")
    assert mined(["abc"] * 7 + ["axc"] * 3, keep=0.8).labels == set("abcx")


def test_the_split_miner_finds_concurrency_and_choice():
    net = mined(["abcdf", "acbdf", "abcef", "acbef"] * 3, "split")
    assert [costs(net, t)[-1] for t in ("abcdf", "acbef", "abdf", "abcdef")] == [0, 0, 1, 1]


@given(logs, st.lists(traces, min_size=1, max_size=3))
def test_a_repaired_net_fits_the_new_traces_and_the_old(log, new):
    net = repair(mined(log), new)
    assert {costs(net, trace)[-1] for trace in [*log, *new]} == {0}


def test_repair_removes_behaviour_that_is_no_longer_seen():
    net = mined(["abc"] * 3)
    for _ in range(8):
        net = repair(net, [tuple("axc")], fade=0.5)
    assert net.labels == set("axc")
    assert costs(net, "axc")[-1] == 0


def test_a_net_survives_pnml_with_weighted_arcs_and_awkward_labels():
    label = '<b>"关闭" & more'
    net = Net((Transition(label, (0,), (1, 1)), Transition(None, (1, 1), (2,))), (0,), ((2,),))
    assert read_pnml(write_pnml(net, "g"), "g.pnml") == net


@pytest.mark.parametrize("method", ["default", "paper"])
def test_the_state_is_as_large_after_ten_thousand_events_as_after_one(method):
    model = recognition(method)
    sizes = {len(model.resume(b"", wander(0, n), [])[1]) for n in (1, 10_000)}
    assert len(sizes) == 1
