import pytest

from pressmark_classification.review import shipping


def subject(name, **more):
    return {
        "id": name,
        "label": name,
        "notation": name,
        "path": [name],
        "accepted": False,
        "mappings": {},
        **more,
    }


@pytest.mark.parametrize(
    ("mapped", "shipped"),
    [("FIC000000", "FIC019000"), ("FIC022000", "FIC022000"), ("POE000000", "POE000000")],
)
def test_a_general_code_that_follows_from_a_verdict_gives_way_to_a_specific_one(mapped, shipped):
    codes = [subject("BIO026000"), subject("FIC019000")]
    suggestion = {"own": "general", "subjects": [subject("life")], "schemes": {"bisac": codes}}
    feedback = {
        "classifier": "general@1",
        "warnings": [],
        "subjects": [subject("story", mappings={"bisac": [mapped]})],
    }
    assert [each["id"] for each in shipping.confirmed(suggestion, feedback)["schemes"]["bisac"]] == [shipped]
