"""Collective actors and their members, and the short names that a plan defines."""

import re
from collections.abc import Iterator

from stormplan.model.language import lexicon, sentences
from stormplan.model.reading import Abbreviation, Group
from stormplan_extractor.structure.bodies import alternatives, in_charge, is_body, split_names
from stormplan_extractor.structure.tree import Node
from stormplan_extractor.structure.words import Words

_GLOSSARY = re.compile(
    r"(?P<short>[A-Z][A-Za-z&-]{0,8}[A-Z]s?)\s*[-–—:=]?\s+(?P<full>[A-Z].{3,100})"
)


def abbreviations_of(root: Node, words: Words) -> tuple[Abbreviation, ...]:
    found: dict[str, str] = {}
    for node in root.descendants():
        for short, full in _defined(node, words):
            if short != full:
                found.setdefault(short, full)
    return tuple(Abbreviation(short=short, full=full) for short, full in found.items())


def _defined(node: Node, words: Words) -> Iterator[tuple[str, str]]:
    for match in words.bodies("short_form").finditer(node.text):
        short, before = match["short"], node.text[max(0, match.start() - 120) : match.start()]
        if words.language == "en":
            full = _spelt_out(short, before)
        elif "、" in before[-16:] and words.bodies("collective").search(short):
            continue
        else:
            full = words.bodies("before_name").sub("", before, count=1).strip("》 ”")
            short = short[1:-1] if short[0] in '“"「' and short[-1] in '”"」' else short
        if full:
            yield short, full
    cells = [child.text for child in node.children if child.kind == "data"]
    entry = " ".join(cells) if len(cells) == 2 and not node.text else node.text
    listed = _GLOSSARY.fullmatch(entry) if len(entry) < 120 else None
    if listed and _in_glossary(node, words):
        yield listed["short"], listed["full"].rstrip(".")


def _in_glossary(node: Node, words: Words) -> bool:
    return any(words.outline("definitions").search(above.text[:80]) for above in node.lineage())


def _spelt_out(short: str, before: str) -> str:
    """Return the fewest words before `short` whose initials hold its capitals in order."""
    letters = [letter.lower() for letter in short if letter.isupper()]
    tokens = list(re.finditer(r"[A-Za-z][\w'’]*", re.split(r"[;:()]|\. ", before)[-1]))
    if not tokens:
        return ""
    text = tokens[0].string
    for loose in (False, True):
        for count in range(2 - loose, min(len(tokens), 2 * len(letters) + 1) + 1):
            own = [token[0].lower() for token in tokens[-count:]]
            rest = iter("".join(own) if loose else (word[0] for word in own))
            titled = tokens[-count][0][0].isupper() or not loose
            if titled and own[0][0] == letters[0] and all(letter in rest for letter in letters):
                return text[tokens[-count].start() :].strip()
    return ""


def groups_of(root: Node, short_names: tuple[Abbreviation, ...], words: Words) -> tuple[Group, ...]:
    short = {entry.full: entry.short for entry in short_names}
    found: dict[str, Group] = {}
    for node in root.descendants():
        for group in _groups(node, short, words):
            old = found.get(group.name, Group(name=group.name))
            # A list of members leaves out the bodies of the deputies; their duties' section not.
            if not old.members or 2 * len({*old.members} & {*group.members}) > len(old.members):
                members = dict.fromkeys(m for m in old.members + group.members if m != group.name)
                quote = old.quote if old.members else group.quote
                found[group.name] = Group(name=group.name, members=tuple(members), quote=quote)
    return tuple(found.values())


def _members(text: str, words: Words) -> tuple[str, ...]:
    """Return the names in a list, if it is a list of bodies."""
    names = [name for name in split_names(text, words) if words.length(name) <= 14]
    enough = sum(is_body(name, words) for name in names) >= max(2, 0.6 * len(names))
    return tuple(names) if enough and not words.orders(text) else ()


def _listed(node: Node, words: Words) -> tuple[str, ...]:
    items = [child.text.rstrip(";,.；。") for child in node.children if child.text]
    items = [re.sub(r"[;,]? and$", "", item) for item in items]
    enough = sum(is_body(item, words) for item in items) >= max(2, 0.6 * len(items))
    return tuple(words.bodies("article").sub("", item) for item in items) if enough else ()


def _groups(node: Node, short: dict[str, str], words: Words) -> Iterator[Group]:
    text = node.text
    if not text:
        cells = [child.text for child in node.children if child.kind == "data"]
        names = [*(above.text for above in [node.parent] if above and above.in_table), *cells]
        name = next((n for n in names if _is_group(n, words) and not _members(n, words)), None)
        members = next(filter(None, (_members(cell, words) for cell in cells)), ()) if name else ()
        if name and members:
            yield Group(name=name, members=members, quote=f"{name} {cells[-1]}")
    elif node.kind == "heading":
        if words.bodies("members_title").search(text):
            yield from _of_owner(
                node, _listed(node, words) or _subjects(node, words), text, short, words
            )
    elif node.kind != "data":
        for start, end in sentences(text):
            yield from _stated(node, text[start:end], end == len(text), short, words)


def _is_group(name: str, words: Words) -> bool:
    return bool(words.bodies("collective").search(name)) and words.length(name) <= 12


def _stated(
    node: Node, sentence: str, last: bool, short: dict[str, str], words: Words
) -> Iterator[Group]:
    if len(sentence) > 2000:
        return
    listed = _listed(node, words) if last and node.children else ()
    if not listed and not re.search("[、,]| and |和", sentence):
        return
    if match := words.bodies("members_label").match(sentence):
        yield from _of_owner(node, _members(match["members"], words), sentence, short, words)
        return
    if match := words.bodies("classes").search(sentence):
        names = re.split("[、和]", match["members"])
        yield from (
            Group(name=n, quote=sentence) for n in names if all(_is_group(n, words) for n in names)
        )
    if words.bodies("as_members").search(sentence):
        clause = re.split(words.bodies("as_members"), sentence)[0]
        yield from _of_owner(
            node, _members(re.split("[，;；]", clause)[-1], words), sentence, short, words
        )
    for regex in alternatives(words, "membership"):
        for match in regex.finditer(sentence):
            name = words.bodies("article").sub("", match["name"].strip(' "“”'))
            if _is_group(name, words) or (
                words.language == "en" and is_body(name, words) and " of" in sentence
            ):
                members = _members(match["members"], words) or listed
                if members and not words.bodies("not_a_group").search(name):
                    name = re.sub(r" \(\w+\)$", "", name)
                    yield Group(name=name, members=members, quote=sentence)


def _subjects(heading: Node, words: Words) -> tuple[str, ...]:
    """Return the bodies that open the paragraphs of a section on members' duties."""
    names: list[str] = []
    for child in heading.children:
        match = words.bodies("subject").match(child.text)
        named = in_charge(match[0] if match else child.text, words)
        names += [name for name in named if not _is_group(name, words)]
    return tuple(names) if len(names) > 1 else ()


def _of_owner(
    node: Node, members: tuple[str, ...], quote: str, short: dict[str, str], words: Words
) -> Iterator[Group]:
    """Yield the members of the body that the nearest heading names."""
    if not members:
        return
    entries = lexicon(words.language, "bodies")
    titles = (
        words.bodies("members_title").split(above.text)[0]
        for above in node.lineage()
        if above.kind == "heading"
    )
    owner = next((names[0] for title in titles if (names := in_charge(title, words))), "")
    if owner and _is_group(owner, words):
        yield Group(name=owner, members=members, quote=quote)
        return
    owner = next((s for full, s in short.items() if owner and full.endswith(owner)), owner)
    # The first body with members is the plan's own command, whose members need no more name.
    for name in dict.fromkeys((owner, "")):
        yield Group(name=entries["members_of"].format(name).strip(), members=members, quote=quote)
