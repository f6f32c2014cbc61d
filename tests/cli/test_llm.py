import pytest
from pymarc import Field, Record, Subfield

from pressmark.runtime.settings import settings
from tests.harness.language_model import StandIn, choosing


@pytest.fixture
def file(tmp_path):
    title = Field("245", ["0", "0"], [Subfield("a", "Of this and of that")])
    (path := tmp_path / "in.mrc").write_bytes(Record(fields=[Field("001", data="1"), title]).as_marc())
    return path


@pytest.fixture
def model(monkeypatch, tmp_path):
    with StandIn(lambda call: choosing(call.ids[-1], reason="\x1b[2JBecause.")) as running:
        for name, value in {**running.settings, "XDG_STATE_HOME": str(tmp_path)}.items():
            monkeypatch.setenv(name, value)
        settings.cache_clear()
        yield running
    settings.cache_clear()


def test_classify_and_audit_need_no_suite_and_repeat_no_call(offline, model, file, tmp_path):
    offline("classify", file)
    assert model.calls == []
    shown, calls = offline("classify", file, "--llm").stdout, len(model.calls)
    assert "(stand-in differs)" in shown
    assert "\x1b" not in shown
    offline("classify", file, "--llm", "unsure", "--unreviewed", "-o", tmp_path / "out.mrc")
    note = Record((tmp_path / "out.mrc").read_bytes()).get_fields("883")[0]
    assert (note.indicator1, note["a"]) == ("0", "Pressmark with stand-in")
    offline("audit", file, "--scheme", "ddc", "--llm", "unsure", "-o", tmp_path / "audit.json")
    assert '"stand-in"' in (tmp_path / "audit.json").read_text()
    assert 1 <= calls == len(model.calls) <= 3


def test_books_that_the_model_did_not_read_are_counted_with_the_cause(offline, model, file):
    model.answer = lambda call: (401, {}, {})
    told = offline("classify", file, "--llm").stderr
    assert "1 book got no second reading" in told
    assert "PRESSMARK_LLM_KEY" in told
