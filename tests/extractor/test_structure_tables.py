"""Tables of responsibilities, whichever way they are laid out."""

from stormplan_extractor.structure import outline


def read(*rows):
    lines = [f"| {' | '.join(row)} |" for row in (rows[0], ["---"] * len(rows[0]), *rows[1:])]
    return outline(("# Plan\n\n" + "\n".join(lines)).encode(), "plan.md")


def duties(reading):
    return [(c.levels, c.actors, c.text) for c in reading.clauses if c.kind == "body"]


def test_empty_cells_take_the_level_and_actor_above():
    reading = read(
        ["Time", "Responsible agency", "Action"],
        ["48 hours before landfall", "Police, Coast Guard", "Warn the fishermen."],
        ["", "", "Close the beach."],
        ["24 hours before landfall", "-do-", "Close the bridge."],
    )
    assert duties(reading) == [
        (("48 hours before landfall",), ("Police", "Coast Guard"), "Warn the fishermen."),
        (("48 hours before landfall",), ("Police", "Coast Guard"), "Close the beach."),
        (("24 hours before landfall",), ("Police", "Coast Guard"), "Close the bridge."),
    ]
    assert [trigger.level for trigger in reading.triggers] == reading.levels


def test_the_actor_may_follow_the_task_and_a_deadline_is_kept():
    reading = read(
        ["No.", "Task", "Lead", "Supporting agencies", "Deadline"],
        ["1", "Open shelters", "MSWDO", "Red Cross", "Within 6 hours"],
        ["2", "Debris clearance", "Engineering Office<br>BFP", "PNP", "Daily"],
    )
    assert duties(reading) == [
        ((), ("MSWDO",), "Open shelters"),
        ((), ("Engineering Office", "BFP"), "Debris clearance"),
    ]
    assert [c.when for c in reading.clauses if c.kind == "body"] == ["Within 6 hours", "Daily"]


def test_a_column_headed_responsibility_may_hold_the_duties():
    reading = read(
        ["Department", "Responsibility"],
        ["Health", "Stock the clinics with medicines for a week."],
        ["Fisheries", "Count the boats that are still at sea."],
    )
    assert [actors for _, actors, _ in duties(reading)] == [("Health",), ("Fisheries",)]


def test_a_matrix_gives_each_cell_the_level_of_its_column():
    reading = read(
        ["Agency", "Signal No. 1", "Signal No. 3"],
        ["Marine Department", "Alert the ferries.", "Stop the ferries."],
        ["Education Bureau", "-", "Close kindergartens."],
    )
    assert duties(reading) == [
        (("Signal No. 1",), ("Marine Department",), "Alert the ferries."),
        (("Signal No. 3",), ("Marine Department",), "Stop the ferries."),
        (("Signal No. 3",), ("Education Bureau",), "Close kindergartens."),
    ]


def test_a_matrix_gives_each_cell_the_actor_of_its_column():
    reading = read(
        ["Level", "Harbour Master", "Terminal Operators"],
        ["WHISKEY", "Survey the port.", "Lower the stacks."],
        ["ZULU", "Close the port.", ""],
    )
    assert duties(reading)[1:] == [
        (("WHISKEY",), ("Terminal Operators",), "Lower the stacks."),
        (("ZULU",), ("Harbour Master",), "Close the port."),
    ]


def test_bare_numbers_are_levels_under_a_header_that_says_so():
    reading = read(
        ["Alert level", "Criteria", "Actions"],
        ["1", "Gales expected within 72 hours", "Check the pumps."],
        ["2", "Gales expected within 24 hours", "Start the pumps."],
    )
    assert [levels for levels, _, _ in duties(reading)] == [("Level 1",), ("Level 2",)]
    assert [(t.level, t.quote[-8:]) for t in reading.triggers] == [
        ("Level 1", "72 hours"),
        ("Level 2", "24 hours"),
    ]


def test_a_row_across_the_table_heads_the_rows_under_it():
    page = """<table><tr><th>Who<th>What
        <tr><td colspan=2>Phase 1: Watch
        <tr><td rowspan=2>Mayor<td>Convene the council.<tr><td>Brief the press.
        <tr><td colspan=2>Phase 2: Warning
        <tr><td>Police<td rowspan=2>Patrol the coast.<tr><td>Navy</table>"""
    assert duties(outline(page.encode(), "plan.html")) == [
        (("Phase 1",), ("Mayor",), "Convene the council."),
        (("Phase 1",), ("Mayor",), "Brief the press."),
        (("Phase 2",), ("Police",), "Patrol the coast."),
        (("Phase 2",), ("Navy",), "Patrol the coast."),
    ]


def test_a_table_with_no_header_is_read_by_what_its_cells_hold():
    text = "Plan\nFire Department\tFuel the engines.\nPort Authority\tLash the cranes.\n"
    assert duties(outline(text.encode(), "plan.txt")) == [
        ((), ("Fire Department",), "Fuel the engines."),
        ((), ("Port Authority",), "Lash the cranes."),
    ]


def test_a_form_with_its_labels_down_the_side_is_read_as_one_row():
    page = "".join(
        f"""<h2>Level {level}</h2><table><tr><td>Trigger<td>Gales within {hours} hours
        <tr><td>Actions<td>{action}<tr><td>Responsible<td>Port Authority</table>"""
        for level, hours, action in ((2, 48, "Warn the ships."), (1, 24, "Close the port."))
    )
    reading = outline(page.encode(), "plan.html")
    assert duties(reading) == [
        (("Level 2",), ("Port Authority",), "Warn the ships."),
        (("Level 1",), ("Port Authority",), "Close the port."),
    ]
    assert reading.triggers[1].quote == "Gales within 24 hours"


def test_a_chinese_table_gives_levels_triggers_and_actors():
    reading = read(
        ["响应级别", "启动条件", "责任单位", "主要措施"],
        ["Ⅳ级", "预计72小时内台风影响我市", "市海洋局、海事处", "1.通知渔船回港；2.清点人数。"],
        ["", "", "市水务局", "巡查海堤"],
        ["Ⅲ级", "预计48小时内台风影响我市", "市教育局", "停课"],
    )
    assert duties(reading) == [
        (("IV",), ("市海洋局", "海事处"), "通知渔船回港；"),
        (("IV",), ("市海洋局", "海事处"), "清点人数。"),
        (("IV",), ("市水务局",), "巡查海堤"),
        (("III",), ("市教育局",), "停课"),
    ]
    assert [trigger.level for trigger in reading.triggers] == ["IV", "III"]


def test_a_table_of_classes_gives_groups():
    reading = read(
        ["类别", "成员单位"],
        ["监测预报单位", "市气象局、市水文局"],
        ["抢险救援力量", "消防支队、武警支队"],
    )
    assert [(group.name, len(group.members)) for group in reading.groups] == [
        ("监测预报单位", 2),
        ("抢险救援力量", 2),
    ]


def test_a_directory_holds_no_duties():
    reading = read(["Office", "Name", "Phone"], ["Police", "A. Reyes", "555 0100"])
    assert duties(reading) == []
    assert reading.clauses[-1].text == "Police | A. Reyes | 555 0100"


def test_tasks_beside_a_short_function_are_duties():
    reading = read(["Function", "Agency", "Task"], ["Shelter", "Red Cross", "Open the halls."])
    assert ((), ("Red Cross",), "Open the halls.") in duties(reading)


def test_officers_on_separate_lines_keep_their_offices():
    officers = "Executive Engineer, Irrigation<br>Ministry of Health<br>Superintendent of Police"
    reading = read(["Activity", "Responsible officer"], ["Close the gates.", officers])
    assert duties(reading)[0][1] == tuple(officers.split("<br>"))


PROTOCOL = [
    ["Organization", "Activity", "Timeline"],
    ["Met Office", "Monitor the storm.", "Daily"],
    ["Mayor", "Inform the wards.", "When Level 1 is declared"],
    ["Police", "Check the boats.", "Within 6 hours"],
    ["Mayor", "Open the centre.", "Upon declaration of Level 2"],
    ["Police", "Close the bridge.", "Within 2 hours"],
    ["Mayor", "If the criteria are not met, inform the wards.", "At once"],
    ["Police", "Return the radios.", "Within 2 days"],
]


def test_rows_told_in_turn_keep_the_level_reached_until_it_is_called_off():
    levels = {text: levels for levels, _, text in duties(read(*PROTOCOL))}
    police = ("Check the boats.", "Close the bridge.", "Return the radios.")
    assert [levels[text] for text in police] == [("Level 1",), ("Level 2",), ()]
    assert levels["Monitor the storm."] == ()


def test_rows_sorted_by_agency_take_no_level_from_each_other():
    again = ["Port", "Warn the ships.", "When Level 1 is declared"]
    assert [
        levels for levels, actors, _ in duties(read(*PROTOCOL, again)) if "Police" in actors
    ] == [()] * 3


def test_a_row_is_cited_by_its_tables_title_and_not_by_its_time():
    table = "| Time | Agency | Action |\n|---|---|---|\n| H-48 | Police | Warn the boats. |"
    reading = outline(f"# Plan\n\n## Protocol\n\n{table}".encode(), "plan.md")
    assert [clause.section for clause in reading.clauses if clause.kind == "body"] == ["Protocol"]


def test_initials_before_and_are_a_body_of_their_own():
    reading = read(["Agency", "Action"], ["DOH RO and OCD and barangay focal points", "Warn all."])
    assert duties(reading)[0][1] == ("DOH RO", "OCD", "barangay focal points")
