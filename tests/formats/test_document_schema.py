from hypothesis import given, settings
from hypothesis import strategies as st
from marshmallow import Schema, ValidationError

from pressmark.formats.document_schema import DocumentSchema

SCHEMA = DocumentSchema()
texts = st.sampled_from(["Salt", "fiction", "", " ", "\u00a0", "a\nb", "\0", "\ud800", "x" * 501])
values = st.one_of(
    texts, texts, st.lists(st.one_of(texts, texts, st.none()), max_size=2), st.sampled_from([7, None])
)
values = st.one_of(values, values, st.dictionaries(st.one_of(texts, st.just(7)), values, max_size=2))


def outcome(load, value):
    try:
        return load(SCHEMA, value)
    except ValidationError as error:
        return error.messages


@settings(max_examples=600)
@given(
    st.dictionaries(
        st.sampled_from([*SCHEMA.fields, "id", "subjects", "subjects", "colour"]), values, max_size=3
    )
)
def test_the_short_way_for_plain_documents_agrees_with_the_long_one(value):
    assert outcome(DocumentSchema.load, value) == outcome(Schema.load, value)
