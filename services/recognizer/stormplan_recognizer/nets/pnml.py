"""Place/transition nets in PNML, with ProM's marks for silent transitions and final markings."""

from collections import Counter, defaultdict

from lxml import etree
from lxml.builder import E

from stormplan import xml
from stormplan.archives import gunzipped
from stormplan.errors import BadInput
from stormplan_recognizer.nets.automaton import MAX_TOKENS
from stormplan_recognizer.nets.net import Net, Transition, marking

INVISIBLE = "$invisible$"
PTNET = "http://www.pnml.org/version-2009/grammar/ptnet"


def read_pnml(data: bytes, name: str) -> Net:
    """Read the first net. Without markings, it starts on its sources and ends at its sink."""
    root = xml.parse(gunzipped(data, name), name, "PNML")
    if (net := root.find(".//{*}net")) is None or net.find(".//{*}transition") is None:
        raise BadInput(f"{name}: there is no net with transitions in it; save the model as PNML")
    nodes = [place for place in net.iter("{*}place") if place.get("id")]
    places = {place.get("id"): index for index, place in enumerate(nodes)}
    labels = {t.get("id"): _label(t) for t in net.iter("{*}transition")}
    inputs: dict[str, list[int]] = defaultdict(list)
    outputs: dict[str, list[int]] = defaultdict(list)
    for arc in net.iter("{*}arc"):
        source, target = arc.get("source"), arc.get("target")
        if (kind := arc.findtext("{*}arctype/{*}text", "normal").strip()) != "normal":
            raise BadInput(f"{name}: line {arc.sourceline}: {kind} arcs are not supported")
        tokens = _number(arc, "{*}inscription/{*}text", 1, name)
        if source in places and target in labels:
            inputs[target] += [places[source]] * tokens
        elif source in labels and target in places:
            outputs[source] += [places[target]] * tokens
        else:
            raise BadInput(f"{name}: line {arc.sourceline}: the arc joins no place and transition")
    initial = [
        index
        for index, place in enumerate(nodes)
        for _ in range(_number(place, "{*}initialMarking/{*}text", 0, name))
    ]
    finals = [
        marking(
            places[place.get("idref")]
            for place in final.iter("{*}place")
            if place.get("idref") in places
            for _ in range(_number(place, "{*}text", 0, name))
        )
        for final in net.iterfind(".//{*}finalmarkings/{*}marking")
    ]
    fed = {place for group in outputs.values() for place in group}
    drained = {place for group in inputs.values() for place in group}
    if not (initial := initial or list(drained - fed)):
        raise BadInput(f"{name}: no place is marked or is a source; give it an initial marking")
    if not any(finals) and len(fed - drained) == 1:
        finals = [tuple(fed - drained)]
    transitions = (
        Transition(a, marking(inputs[t]), marking(outputs[t])) for t, a in labels.items()
    )
    return Net(tuple(transitions), marking(initial), tuple(filter(None, finals)))


def _label(transition: etree._Element) -> str | None:
    marks = (tool.get("activity") for tool in transition.iterfind("{*}toolspecific"))
    if INVISIBLE in marks or transition.get("invisible") == "true":
        return None
    return transition.findtext("{*}name/{*}text", "").strip() or None


def _number(element: etree._Element, where: str, default: int, name: str) -> int:
    text = element.findtext(where, "").strip() or str(default)
    if not (text.isdecimal() and len(text) < 9 and int(text) <= MAX_TOKENS):
        raise BadInput(
            f'{name}: line {element.sourceline}: "{text[:20]}" is not a number of tokens '
            f"from 0 to {MAX_TOKENS:,}"
        )
    return int(text)


def write_pnml(net: Net, title: str) -> bytes:
    page, tokens = E.page(id="page"), Counter(net.initial)
    for place in net.places:
        marked = [E.initialMarking(E.text(str(tokens[place])))] if tokens[place] else []
        page.append(E.place(*marked, id=f"p{place}"))
    arcs: Counter[tuple[str, str]] = Counter()
    for index, transition in enumerate(net.transitions):
        node = E.transition(E("name", E.text(xml.writable(transition.label or ""))), id=f"t{index}")
        if transition.label is None:
            node.append(E.toolspecific(tool="ProM", version="6.4", activity=INVISIBLE))
        page.append(node)
        arcs.update((f"p{place}", f"t{index}") for place in transition.inputs)
        arcs.update((f"t{index}", f"p{place}") for place in transition.outputs)
    for index, ((source, target), weight) in enumerate(arcs.items()):
        inscription = [E.inscription(E.text(str(weight)))] if weight > 1 else []
        page.append(E.arc(*inscription, id=f"a{index}", source=source, target=target))
    finals = [
        E.marking(*(E.place(E.text(str(n)), idref=f"p{p}") for p, n in Counter(final).items()))
        for final in net.finals
    ]
    name = E("name", E.text(xml.writable(title)))
    root = E.pnml(E.net(name, page, E.finalmarkings(*finals), id="net", type=PTNET))
    return bytes(etree.tostring(root, pretty_print=True, xml_declaration=True, encoding="UTF-8"))
