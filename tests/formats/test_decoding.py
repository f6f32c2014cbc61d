import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pressmark.errors import InputError
from pressmark.formats.decoding import decode, open_text

FRENCH = "id,label\r\n1,Géologie générale\r\n2,L’œuvre d’été\r\n"
GREEK = "id,label\n1,Γραμμική άλγεβρα και αναλυτική γεωμετρία\n2,Ιστορία της τέχνης\n"
RUSSIAN = "id,label\n1,Линейная алгебра и аналитическая геометрия\n2,История искусства\n"


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        *((FRENCH, each) for each in ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-32", "cp1252")),
        ("id,label\n1,Größe\n", "cp1252"),
        ("id,label\n1,Café culture and the history of the coffee house\n2,Tea and its trade\n", "cp1252"),
        (GREEK, "utf-8"),
        (GREEK, "cp1253"),
        (RUSSIAN, "cp1251"),
    ],
)
def test_encodings(tmp_path, text, encoding):
    (tmp_path / "t").write_bytes(text.encode(encoding))
    with open_text(tmp_path / "t") as file:
        assert file.read() == decode(text.encode(encoding)) == text


@settings(max_examples=200)
@given(st.text(st.characters(categories=["L", "N", "P", "S", "Zs"])), st.sampled_from(["utf-8", "utf-8-sig"]))
def test_utf_8_is_never_taken_for_anything_else(text, encoding):
    assert decode(f"id,label\n1,{text}".encode(encoding)) == f"id,label\n1,{text}"


def test_the_first_accent_may_come_late(tmp_path):
    text = "1,plain\n" * 150_000 + FRENCH
    (tmp_path / "t").write_bytes(text.encode("cp1252"))
    with open_text(tmp_path / "t") as file:
        assert file.read()[-100:] == text[-100:]


def test_a_change_of_encoding_is_refused_with_its_place(tmp_path):
    (tmp_path / "t").write_bytes(FRENCH.encode() * 25_000 + "last café au lait".encode("cp1252"))
    with pytest.raises(InputError, match="last caf"), open_text(tmp_path / "t") as file:
        file.read()
