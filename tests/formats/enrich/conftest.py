from datetime import date

import pytest

from pressmark.formats.enrich import Enrichment, Heading, Scheme, enrich


@pytest.fixture(scope="session")
def enriched(upload, tmp_path_factory):
    """The bytes of a file in which every record got these subjects, with the report as an attribute."""
    target = tmp_path_factory.mktemp("enriched") / "file"

    class Enriched(bytes):
        def __new__(cls, content, *subjects, scheme="thema", always=(), **more):
            headings = [each if isinstance(each, Heading) else Heading(each) for each in subjects]
            scheme = Scheme(scheme) if isinstance(scheme, str) else scheme
            others = {name: [Heading(code) for code in codes] for name, codes in more.pop("also", {}).items()}
            offer = Enrichment({scheme.name: headings, **others}, **more)
            schemes = [scheme, *map(Scheme, others)]
            report = enrich(
                upload(content), target, lambda _: offer, schemes, always=always, today=date(2026, 1, 5)
            )
            result = super().__new__(cls, target.read_bytes())
            result.report = report
            return result

    return Enriched
