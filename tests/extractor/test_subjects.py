def test_the_body_that_leads_shares_the_work_with_those_that_help(local):
    text = "由市公安局牵头，市交通局配合，封闭跨海大桥，疏导交通。市民政局开放避难场所。"
    duties = local.extractor.read(text.encode(), "plan.txt").duties
    for action in ("封闭", "疏导"):
        assert {duty.actor for duty in duties if duty.action == action} == {"市公安局", "市交通局"}
    assert [duty.actor for duty in duties if duty.action == "开放"] == ["市民政局"]
