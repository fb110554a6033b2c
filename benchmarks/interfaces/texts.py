"""Seeded plans, sentences and messages. Their parts combine so freely that hardly any repeats."""

from collections.abc import Iterator
from random import Random

from stormplan.model.duty import Duty
from stormplan.model.reading import Clause, Ladder, Reading
from stormplan.model.review import Order, Review

LEVELS = ("IV", "III", "II", "I")
_SYLLABLES = ("ba", "li", "mo", "san", "ta", "ri", "ko", "na", "pu", "lan", "vi", "de", "go", "ma")
_OFFICES = ("Water Office", "Police", "Fire Service", "Health Unit", "Port Office", "Road Agency")
_WORK = {
    "inspect": ("sluice gates", "sea wall", "pumping station", "reservoir dam", "school roofs"),
    "close": ("ferry pier", "coastal road", "fish market", "beach", "construction sites"),
    "open": ("shelter", "field kitchen", "relief depot", "clinic", "hotline"),
    "evacuate": ("residents", "tourists", "fish farmers", "patients", "hillside families"),
    "repair": ("power lines", "water main", "radio mast", "bridge", "drainage culvert"),
    "report": ("rainfall", "tide readings", "casualties", "damage", "shelter occupancy"),
    "deploy": ("rescue boats", "generators", "medical teams", "sandbags", "water tankers"),
}
_TROUBLE = (
    "is flooded up to the waist", "has lost power", "is blocked by fallen trees",
    "needs drinking water and food", "has collapsed and people are trapped", "is safe and dry",
    "was closed by the police", "is taking donations of blankets", "has two people injured",
)  # fmt: skip
_WHEN = ("since dawn", "tonight", "after the surge", "right now", "as the wind rises", "again")
_CHARACTERS = "东南西北新安宁平江河湖山石金沙龙凤桥塘湾港青白云田"
_BUREAUS = ("水务局", "公安局", "民政局", "教育局", "海洋局", "交通运输局", "卫生健康局", "供电局")
_CHINESE_WORK = {
    "巡查": ("海堤", "水闸", "泵站", "水库大坝", "地质灾害隐患点"),
    "关闭": ("渡口", "景区", "海滨浴场", "地下商场", "建筑工地"),
    "开放": ("避难场所", "临时医疗点", "物资仓库", "避风锚地"),
    "转移": ("低洼地区居民", "滞留游客", "渔排作业人员", "危房住户"),
    "抢修": ("受损线路", "供水管网", "通信基站", "损毁道路"),
    "加固": ("塔吊", "户外广告牌", "农业大棚", "港口装卸设备"),
}


def place(chance: Random) -> str:
    return "".join(chance.choices(_SYLLABLES, k=3)).title()


def document(chance: Random, clauses: int) -> str:
    """Return a Chinese plan with four levels. A longer one names more agencies and places."""

    def name() -> str:
        return "".join(chance.sample(_CHARACTERS, 2))

    def work() -> str:
        verb = chance.choice(list(_CHINESE_WORK))
        return f"{verb}{name()}{chance.choice('镇村港')}{chance.choice(_CHINESE_WORK[verb])}"

    actors = [f"{name()}区{chance.choice(_BUREAUS)}" for _ in range(2 + clauses // 8)]
    lines = [f"# {name()}市防台风应急预案", "## 1 应急响应"]
    for rung, level in enumerate(LEVELS, 1):
        lines += [
            f"### 1.{rung} {level}级应急响应",
            f"#### 1.{rung}.1 启动条件",
            f"预计未来{120 - 24 * rung}小时内，有中心风力{6 + 2 * rung}级及以上热带气旋登陆我市。",
            f"#### 1.{rung}.2 响应行动",
        ]
        for item in range(1, clauses // len(LEVELS) + 1):
            actor, hours = chance.choice(actors), chance.choice((1, 2, 3, 6, 12))
            forms = (
                f"{actor}负责{work()}，{work()}，并{work()}。",
                f"{actor}在{hours}小时内{work()}，向市防办报告{name()}镇的处置情况。",
                f"当{name()}河水位超过警戒水位时，{actor}立即{work()}，视情{work()}。",
                f"{actor}每{hours}小时向{chance.choice(actors)}报送一次{name()}站的雨情和水情。",
                f"{actor}收到预警信息后，会同{chance.choice(actors)}{work()}。",
            )
            lines.append(f"（{item}）{chance.choice(forms)}")
    return "\n\n".join(lines)


def review(chance: Random, size: int) -> Review:
    """Return English duties at one level. Some recur or are due, and half wait for another."""
    actors = [f"{place(chance)} {chance.choice(_OFFICES)}" for _ in range(2 + size // 20)]

    def duty(number: int) -> Duty:
        actor, verb = chance.choice(actors), chance.choice(list(_WORK))
        thing = f"the {chance.choice(_WORK[verb])} at {place(chance)}"
        return Duty(
            id=f"d{number}",
            hazard="typhoon",
            level="I",
            phase="level",
            actor=actor,
            action=verb,
            object=thing,
            recipient=chance.choice(actors) if verb == "report" else None,
            every="PT6H" if number % 20 == 19 else None,
            within="PT48H" if number % 7 == 6 else None,
            quote=f"The {actor} shall {verb} {thing}.",
            section=f"4.{number // 50}",
            clause=number,
        )

    duties = tuple(map(duty, range(size)))
    reading = Reading(
        ladders=(Ladder(hazard="typhoon", levels=("I",)),),
        duties=duties,
        clauses=tuple(Clause(text=one.quote, section=one.section) for one in duties),
    )
    pairs = ((chance.randrange(number), number) for number in range(1, size, 2))
    return Review(
        reading=reading, orders=tuple(Order(before=f"d{a}", after=f"d{b}") for a, b in pairs)
    )


def deeds(chance: Random, count: int) -> Iterator[str]:
    """Yield sentences of about twenty words on what was done."""
    for _ in range(count):
        verb = chance.choice(list(_WORK))
        yield (
            f"The {place(chance)} {chance.choice(_OFFICES)} had to {verb} the "
            f"{chance.choice(_WORK[verb])} at {place(chance)} because the road to "
            f"{place(chance)} {chance.choice(_TROUBLE)}."
        )


def retelling(chance: Random, story: list[str]) -> str:
    """Return most of a story in other words, with a few sentences that are not in it."""
    openings = ("Then", "Later", "After that", "I recall that", "At some point", "Soon")
    ways = ("went to", "decided to", "was told to", "hurried to", "managed to", "began to")
    told = [
        f"{chance.choice(openings)} t{line[1:-1].replace('had to', chance.choice(ways))} "
        f"{chance.choice(_WHEN)}."
        for line in story
        if chance.random() < 0.7
    ]
    return " ".join([*told, *deeds(chance, 2)])


def messages(chance: Random, count: int) -> Iterator[str]:
    for _ in range(count):
        thing = chance.choice(_WORK[chance.choice(("inspect", "close", "open", "repair"))])
        yield (
            f"The {thing} in {place(chance)} {chance.choice(_TROUBLE)} {chance.choice(_WHEN)}, "
            f"{chance.randint(2, 400)} families near {chance.choice(('Manila', 'Cebu', 'Naha'))} "
            f"are waiting #{place(chance)}"
        )
