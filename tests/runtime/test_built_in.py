from pressmark.runtime.versions import Versions


def test_going_back_to_an_earlier_edition_takes_effect(jobs):
    versions = Versions(jobs.resources, "classifiers", "classifier")
    for edition, number in [("a", 1), ("a", 1), ("b", 2), ("a", 3), ("a", 3)]:
        versions.publish_built_in("general", edition, lambda _: {})
        current = versions.get("general")
        assert (current.summary["built_in"], current.number) == (edition, number)
