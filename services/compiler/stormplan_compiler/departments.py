"""Which of a plan's own bodies a general name stands for: 省水利厅 for 水利部门."""

import re
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from stormplan.model.language import Language, lexicon, pattern
from stormplan_compiler.words import fold, plain

MAX_BODIES = 1000


class _Body(NamedTuple):
    name: str
    tier: str
    field: str
    is_company: bool


class Departments:
    def __init__(self, names: Sequence[str], language: Language) -> None:
        """`names` are the plan's agencies, merged, the most used first."""
        self._language = language
        self._names = {self._key(name): name for name in reversed(names)}
        bodies = [
            _Body(name, named["tier"] or "", self._field(named), bool(named["company"]))
            for name in names
            if (named := self._match("named", name))
        ][:MAX_BODIES]
        tiers = Counter(body.tier for body in bodies if body.tier)
        self._tier = max(tiers, key=tiers.__getitem__, default="")
        fields = {body.field for body in bodies if body.tier == self._tier}
        # 水利厅 beside 省水利厅 is no second body, but 山东海事局 is one.
        self._bodies = [
            body
            for body in bodies
            if body.tier == self._tier or not (body.tier or body.field in fields)
        ]
        commands = (self._match("command", name) for name in names)
        self._command = next((c[0] for c in commands if c and c["tier"] == self._tier), "")

    def meant_by(self, name: str) -> list[str]:
        """Return who bears the duties of `name`, or nothing if it is only itself.

        The name stays among them where it means other tiers too, or the match is loose.
        """
        if not self._tier:
            return []
        if self._match("post", name):
            own = self._names.get(self._key(self._command + name), name)
            return [own] if own != name else []
        if spread := self._match("spread", name):
            if spread["tiers"] and self._tier not in spread["tiers"]:
                return []
            rest = spread["rest"]
            own = self._command if self._match("any_command", rest) else ""
            found = self._of_field(rest)[0] or [
                own or self._names.get(self._key(self._tier + rest), "")
            ]
            return [*found, name] if all(found) else []
        if any(body.name == name for body in self._bodies):
            return []
        found, is_sure = self._of_field(name)
        if not found and (pair := self._match("pair", name)):
            found = [body for field in pair.groups() for body in self._of_field(field)[0]]
        return found if is_sure or not found else [*found, name]

    def _of_field(self, name: str) -> tuple[list[str], bool]:
        """Return the bodies that work in a name's field, and whether there is no doubt."""
        general = self._match("general", name)
        if not general or general["tier"] not in (None, self._tier):
            return [], False
        field, ending = self._field(general), general["ending"]
        bodies = self._bodies
        if general["oversees"]:
            # 交通管理部门 is 公安交通管理局 rather than 交通委.
            bodies = [body for body in bodies if not body.is_company]
            bodies = [b for b in bodies if name.removesuffix(ending or "") in b.name] or bodies
        close = [body for body in bodies if field == body.field]
        close = close or [body for body in bodies if ending and _is_short_for(field, body)]
        found = close or [body for body in bodies if ending and field in body.field]
        found = [body for body in found if not body.is_company] or found
        return [body.name for body in found], len(close) == 1 and not close[0].is_company

    def _match(self, key: str, name: str) -> re.Match[str] | None:
        return pattern(self._language, "departments", key).fullmatch(plain(name))

    def _key(self, name: str) -> str:
        return pattern(self._language, "departments", "fillers").sub("", fold(name))

    def _field(self, name: re.Match[str]) -> str:
        field = self._key(name["field"])
        for word, usual in lexicon(self._language, "departments")["fields"].items():
            field = field.replace(word, usual)
        return field


def _is_short_for(field: str, body: _Body) -> bool:
    """Whether it is a contraction of the body's field, or what follows a place in its name."""
    contracts = field not in body.field and re.match(".*".join(map(re.escape, field)), body.field)
    return bool(contracts or (not body.tier and field == body.field[2:]))
