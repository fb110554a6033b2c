"""English plans in the layouts of different offices."""

from pathlib import Path
from textwrap import dedent

import pytest

from stormplan_extractor.structure import outline

EXAMPLES = Path(__file__).parents[2] / "examples"


def read(text, name="plan.txt"):
    return outline(dedent(text).encode(), name)


def find(reading, words):
    (clause,) = [clause for clause in reading.clauses if words in clause.text]
    return clause


def place(reading, words):
    clause = find(reading, words)
    return clause.kind, clause.levels, clause.actors


def test_a_port_rule_has_its_conditions_triggers_and_sections():
    reading = outline((EXAMPLES / "uscg_165_781.md").read_bytes(), "rule.md")
    assert reading.levels == ["WHISKEY", "X-RAY", "YANKEE", "ZULU"]
    assert [t.quote[-9:] for t in reading.triggers] == [f"{h} hours." for h in (72, 48, 24, 12)]
    closed = find(reading, "closed to inbound")
    assert (closed.levels, closed.section, closed.hazard) == (("YANKEE",), "(c)(3)", "typhoon")
    assert closed.actors == ()
    assert find(reading, "Designated Representative").kind == "definition"
    assert ("COTP", "Captain of the Port") in [(a.short, a.full) for a in reading.abbreviations]


def test_a_port_rule_without_styles_nests_letters_numbers_and_numerals():
    reading = read("""\
        Safety Zone; Hurricanes in the Port of Arden
        (a) Definitions. (1) Port Condition WHISKEY is set when gales are due in 72 hours.
        (2) Port Condition XRAY means a condition set when gales are expected within 48 hours.
        (b) Regulations—(1) Port Condition WHISKEY. Open to all traffic. Terminal operators must:
        (i) Remove debris from the piers; and
        (ii) Report their stacks.
        (2) Port Condition XRAY. (i) Barges must leave the anchorage.
        (ii) Tugs must stand by.
        (c) Enforcement. The COTP will announce each condition.
        """)
    assert reading.levels == ["WHISKEY", "XRAY"]
    debris = find(reading, "Remove debris")
    assert (debris.levels, debris.section, debris.item) == (("WHISKEY",), "(b)(1)", "(i)")
    assert "Terminal operators" in reading.clauses[debris.lead_in].text
    assert find(reading, "Barges").levels == find(reading, "Tugs").levels == ("XRAY",)
    assert find(reading, "announce").levels == ()
    assert [trigger.level for trigger in reading.triggers] == ["WHISKEY", "XRAY"]


def test_a_county_plan_in_wrapped_text_has_levels_and_departments():
    reading = read("""\
        ARDEN COUNTY HURRICANE PLAN

        I. PURPOSE

        This plan tells each department of the county what it has to do when a
        hurricane threatens the coast.

        II. CONCEPT OF OPERATIONS

        A. Level 3 - Monitoring

           This level is activated when a storm is forecast to reach the county
           within 120 hours.

           1. Emergency Management
              a. Monitor the advisories of the National Hurricane Center and the
                 National Weather Service.
              b. Brief the commissioners.
           2. Sheriff's Office
              a. Review the traffic plan.

        B. Level 2 - Partial Activation

           1. The Fire Chief shall fuel all engines and move them to Station No.
              4 before the roads close.
           2. Public Works Department
              a. Clear the storm drains.

        C. Level 1 - Full Activation

           All staff shall report to the EOC.

        III. RECOVERY

        The Assessor shall survey the damage.
        """)
    assert reading.levels == ["Level 3", "Level 2", "Level 1"]
    assert place(reading, "Center and the National") == (
        "body",
        ("Level 3",),
        ("Emergency Management",),
    )
    assert place(reading, "traffic plan") == ("body", ("Level 3",), ("Sheriff's Office",))
    assert place(reading, "No. 4 before") == ("body", ("Level 2",), ())
    assert place(reading, "drains") == ("body", ("Level 2",), ("Public Works Department",))
    assert place(reading, "All staff") == ("body", ("Level 1",), ())
    assert find(reading, "Assessor").phase == "recovery"
    assert [(t.level, t.quote[-10:]) for t in reading.triggers] == [("Level 3", "120 hours.")]


def test_titles_with_no_style_or_number_are_found_by_their_words():
    reading = read("""\
        Marina Hurricane Procedures

        CONDITION 4 (72 hours before the onset of gales)

        Harbor Master
        - Notify boat owners.

        Police Department
        - Test the radios.

        CONDITION 3 (48 hours before the onset of gales)

        The Harbor Master will:
        Close the fuel dock
        Secure the cranes

        The Police Department will:
        Patrol the piers.

        AFTER THE STORM

        Inspect the pontoons.
        """)
    assert reading.levels == ["Condition 4", "Condition 3"]
    assert place(reading, "boat owners") == ("body", ("Condition 4",), ("Harbor Master",))
    assert place(reading, "radios") == ("body", ("Condition 4",), ("Police Department",))
    assert reading.clauses[find(reading, "cranes").lead_in].text == "The Harbor Master will:"
    assert reading.clauses[find(reading, "piers").lead_in].text == "The Police Department will:"
    assert find(reading, "Police Department will").lead_in is None
    assert (find(reading, "pontoons").levels, find(reading, "pontoons").phase) == ((), "recovery")
    assert "48 hours" in reading.triggers[1].quote


@pytest.mark.parametrize(
    ("titles", "levels"),
    [
        (["HURCON 4", "HURCON 3", "HURCON 1"], None),
        (["COR 1", "COR 2", "COR 3"], ["COR 3", "COR 2", "COR 1"]),
        (["Phase I", "Phase II", "Phase III"], None),
        (["Level 1", "Level 2", "Level 3"], None),
        (["Level IV", "Level III", "Level II"], None),
        (["Level 1: Full Activation", "Level 2: Monitoring"], ["Level 2", "Level 1"]),
        (["Level 1 (24 hours out)", "Level 2 (72 hours out)"], ["Level 2", "Level 1"]),
        (
            ["Readiness Condition Four", "Readiness Condition Three"],
            ["Condition Four", "Condition Three"],
        ),
        (
            ["Standby Signal No. 1", "Strong Wind Signal No.3", "Gale Signal No. 8"],
            ["Signal No. 1", "Signal No. 3", "Signal No. 8"],
        ),
        (["TCWS #1", "TCWS #2"], ["TCWS 1", "TCWS 2"]),
        (
            ["Red Alert", "Yellow Alert", "Orange Alert"],
            ["Yellow Alert", "Orange Alert", "Red Alert"],
        ),
        (["Alert Level Alpha", "Alert Level Bravo"], ["Alpha", "Bravo"]),
        (["Hurricane Warning", "Hurricane Watch"], ["Hurricane Watch", "Hurricane Warning"]),
        (["Alert Stage", "Warning Stage", "Disaster Stage"], None),
        (["H-96", "H-48 to H-24", "H-Hour", "H+12"], None),
        (["D-3", "D-1", "D+1"], None),
        (
            [
                "72 Hours Before Landfall",
                "24 Hours Before Landfall",
                "Landfall",
                "12 Hours After Landfall",
            ],
            None,
        ),
        (["96-72 Hours", "72-48 Hours", "48-24 Hours"], None),
        (["5 days prior to impact", "36 hours prior to impact"], None),
        (["Red Cross", "Green Spaces", "Level of Service"], []),
    ],
)
def test_levels_are_named_and_ordered_least_severe_first(titles, levels):
    sections = "".join(f"## {title}\n\nThe Mayor shall act.\n\n" for title in titles)
    reading = read(f"# Storm plan\n\n{sections}", "plan.md")
    assert reading.levels == (titles if levels is None else levels)


def test_a_heading_over_two_levels_gives_both():
    reading = read("# Plan\n## Level 3\nWait.\n## Levels 2 and 1\nClose the port.", "plan.md")
    assert find(reading, "Close").levels == ("Level 2", "Level 1")


def test_a_lead_in_puts_its_list_under_the_level_that_it_names():
    reading = read("""\
        Typhoon plan
        When Signal No. 3 is issued, the Duty Officer should:
        (a) open the shelters;
        (b) call the Director.
        When Signal No. 8 is issued, the Duty Officer should:
        (a) close the ferry pier.
        Staff should keep a log.
        """)
    assert find(reading, "Director").levels == ("Signal No. 3",)
    assert find(reading, "ferry").levels == ("Signal No. 8",)
    assert find(reading, "log").levels == ()


def test_listed_start_conditions_are_triggers_and_the_actions_are_not():
    reading = read(
        """\
        # Cyclone plan
        ## Yellow Alert
        **Trigger:** Winds of 62 km/h are forecast within 72 hours.

        **Actions:**
        - Alert the volunteers.
        ## Red Alert
        Red Alert is declared when any of the following occurs:
        - Winds of 118 km/h will arrive within 24 hours.
        - The surge passes 2 metres.

        The Collector shall order evacuation. All actions of the previous level continue.
        """,
        "plan.md",
    )
    assert [t.level for t in reading.triggers] == ["Yellow Alert", "Red Alert", "Red Alert"]
    assert [c.text[:9] for c in reading.clauses if c.kind == "body"] == ["Alert the", "The Colle"]
    assert reading.ladders[0].inherits == "All actions of the previous level continue."


def test_each_hazard_of_a_plan_has_its_own_ladder():
    text = "# Emergency plan\n"
    for hazard in ("Hurricanes", "Floods"):
        text += f"## {hazard}\n### Level 2\nWatch {hazard}.\n### Level 1\nFlee {hazard}.\n"
    reading = read(text, "plan.md")
    assert [ladder.hazard for ladder in reading.ladders] == ["typhoon", "flood"]
    assert find(reading, "Flee Floods").hazard == "flood"


@pytest.mark.parametrize(
    ("title", "actors"),
    [
        ("Ministry of Health", ("Ministry of Health",)),
        ("Responsibilities of the District Collector", ("District Collector",)),
        ("Role of Meralco", ("Meralco",)),
        ("Fire Department Responsibilities", ("Fire Department",)),
        ("Actions to be taken by DSWD and DOH", ("DSWD", "DOH")),
        ("Police and Prisons Department", ("Police and Prisons Department",)),
        ("Director, Health Services", ("Director, Health Services",)),
        (
            "Department of Public Works and Highways (DPWH)",
            ("Department of Public Works and Highways (DPWH)",),
        ),
        ("Activation of the EOC", ()),
        ("Evacuation Centres", ()),
        ("GENERAL", ()),
        ("Communications", ()),
    ],
)
def test_a_heading_that_names_a_body_puts_it_in_charge(title, actors):
    assert (
        find(read(f"# Plan\n## {title}\n- Check the pumps.", "plan.md"), "pumps").actors == actors
    )


def test_a_label_gives_a_section_or_a_paragraph_to_a_body():
    reading = read(
        """\
        # Plan
        ## Shelter
        Lead Agency: Social Welfare Department

        - Open the halls.
        ## Roads
        - Clear fallen trees. (Action: Forest Department, PWD)
        - Mark detours.
        """,
        "plan.md",
    )
    assert find(reading, "halls").actors == ("Social Welfare Department",)
    assert find(reading, "trees").actors == ("Forest Department", "PWD")
    assert find(reading, "detours").actors == ()


def test_groups_have_the_members_that_the_text_lists():
    reading = read("""\
        Cyclone plan
        The forecasting units consist of the Weather Bureau, the Hydrology Office and PAGASA.
        The Crisis Committee comprises:
        - the Mayor;
        - the Chief of Police; and
        - the Port Authority.
        The Fire Department and the Coast Guard (collectively, the "rescue services") stand by.
        Supplies include water, rice and blankets.
        """)
    assert {group.name: group.members for group in reading.groups} == {
        "forecasting units": ("Weather Bureau", "Hydrology Office", "PAGASA"),
        "Crisis Committee": ("Mayor", "Chief of Police", "Port Authority"),
        "rescue services": ("Fire Department", "Coast Guard"),
    }


def test_a_contents_page_is_dropped():
    reading = read("""\
        Storm plan
        Contents
        1. Purpose ........ 2
        2. Level 2 ........ 3
        1. Purpose
        The Mayor shall keep this plan.
        """)
    assert [clause.text for clause in reading.clauses][1:] == [
        "Purpose",
        "The Mayor shall keep this plan.",
    ]


def test_gujarat_has_its_timetable_and_the_actors_of_each_row(shared):
    reading = outline((shared / "data/plans/en/gujarat.pdf").read_bytes(), "gujarat.pdf")
    assert reading.levels[:4] == ["0 – 72 Hours", "0 – 48 Hours", "0 – 24 Hours", "0 Hours"]
    assert place(reading, "Divert the emergency services") == (
        "body",
        ("0 – 24 Hours",),
        ("Revenue Dept./ COR", "District Collector", "Home Dept."),
    )
    assert "would be designed for integrating" in find(reading, "robust network").text
    assert find(reading, "Maintain EOC security").actors == ("EOC",)
    assert [u.page for u in reading.unread if u.quote.startswith("Page")] == [1, 113]
    assert [u.page for u in reading.unread if "picture" in u.quote] == [12, 14, 15, 49]


def test_stages_under_each_ministry_end_where_rehabilitation_begins():
    reading = read("""\
        Standing orders
        4.1 Ministry of Health and Family Welfare
        The Ministry will perform the following duties in addition to its usual work.
        Normal Times
        (a) Train volunteers.
        Alert and Warning Stage
        (a) Keep ambulances ready.
        Disaster Stage
        (a) Despatch medical teams.
        Rehabilitation Stage
        (a) Continue inoculation.
        """)
    assert reading.levels == ["Alert and Warning Stage", "Disaster Stage"]
    items = [clause for clause in reading.clauses if clause.item]
    assert [clause.phase for clause in items] == ["preparedness", "level", "level", "recovery"]
    assert {clause.actors for clause in items} == {("Ministry of Health and Family Welfare",)}


def test_headings_without_numbers_govern_numbered_paragraphs():
    reading = read("""\
        Contingency plan
        Chapter 3 Action by Departments
        3.1 The Observatory will issue warnings.
        Transport Department
        3.2 It will monitor traffic.
        3.3 It will inform the public.
        """)
    assert find(reading, "warnings").actors == ()
    public = find(reading, "public")
    assert (public.section, public.actors) == ("3.3", ("Transport Department",))


def test_a_paragraph_that_opens_with_a_level_stands_under_it():
    reading = read("""\
        Port rule
        (1) Port Condition YANKEE. The port is closed to inbound ships.
        (2) When Port Condition ZULU is declared, cargo work stops. No vessel may enter.
        (3) Owners should prepare early, before Port Condition ZULU.
        """)
    assert find(reading, "No vessel").levels == ("ZULU",)
    assert find(reading, "Owners").levels == ()


def test_a_checklist_that_each_level_repeats_is_not_a_contents_page():
    items = "1. Police\n- Radios\n- Cones\n2. Navy\n- Boats\n"
    reading = read(f"Plan\nLevel 2\n{items}Level 1\n{items}")
    assert [c.levels for c in reading.clauses if c.text == "Boats"] == [("Level 2",), ("Level 1",)]


def test_a_lead_in_styled_as_a_heading_still_leads_in():
    reading = read("# Plan\n## The Governor will:\n1. Declare an emergency.", "plan.md")
    assert reading.clauses[find(reading, "Declare").lead_in].kind == "body"


@pytest.mark.parametrize(("title", "count"), [("Trigger", 1), ("Triggers", 2)])
def test_the_points_of_a_single_trigger_hold_together(title, count):
    points = "- Winds pass 177 km/h.\n- Landfall is forecast in Region 5.\n"
    text = "".join(f"## {level} Alert\n### {title}\n{points}" for level in ("Yellow", "Red"))
    assert len(read(f"# Plan\n{text}", "plan.md").triggers) == 2 * count
