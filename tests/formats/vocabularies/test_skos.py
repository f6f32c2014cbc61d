import pytest

from pressmark.errors import InputError
from pressmark.subjects.vocabulary.model import Subject

EX = "http://example.org/"
PREFIXES = """# A comment
@prefix : <http://example.org/> .
@prefix skos: <http://www.w3.org/2004/02/skos/core#> .
@prefix xl: <http://www.w3.org/2008/05/skos-xl#> .
@prefix owl: <http://www.w3.org/2002/07/owl#> .
@prefix dct: <http://purl.org/dc/terms/> .
"""
THESAURUS = (
    PREFIXES
    + """
:scheme a skos:ConceptScheme ; skos:prefLabel "Ours"@en ; owl:versionInfo "2.10" .
:physics a skos:Concept ; skos:prefLabel "Physics"@en, "Physik"@de ; skos:narrower :optics .
:art a skos:Concept ; skos:prefLabel "Art"@en .
:optics a skos:Concept ; skos:prefLabel "Optik"@de, "Optics"@en-GB ; skos:broader :art ; skos:notation "535" ;
    skos:altLabel "Light"@en, "Licht"@de, "LASER" ; skos:hiddenLabel "Opticks"@en ;
    skos:scopeNote "Not eyes."@en ; skos:related :art ;
    skos:exactMatch <http://d-nb.info/gnd/1-2> ; skos:closeMatch <http://other.example/9> ;
    skos:broadMatch <https://ns.editeur.org/thema/PH>, <https://d-nb.info/gnd/3-4> ;
    skos:narrowMatch <http://dewey.info/class/535.6/> .
"""
)
XML = """<?xml version="1.0" encoding="{encoding}"?>{doctype}
<rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#"
    xmlns:skos="http://www.w3.org/2004/02/skos/core#" xml:lang="fr">
  <skos:Concept rdf:about="{base}geo"><skos:prefLabel>{label}</skos:prefLabel></skos:Concept>
</rdf:RDF>"""


def as_xml(doctype="", base=EX, label="Géologie", encoding="utf-8"):
    return XML.format(doctype=doctype, base=base, label=label, encoding=encoding).encode(encoding)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_concept(read, encoding):
    found = read(THESAURUS.encode(encoding))
    assert found[EX + "optics"] == Subject(
        *(EX + "optics", "Optics", (EX + "art", EX + "physics"), ("Light", "Opticks", "LASER"), "535"),
        note="Not eyes.",
        labels={"de": "Optik"},
        mappings={"gnd": ("1-2",), "other.example": ("http://other.example/9",), "thema": ("PH",)},
    )
    assert (len(found), found.vocabulary.scheme_version, found.warnings) == (3, "2.10", [])


def test_languages(read):
    found = read(THESAURUS, language="de")
    assert [subject.label for subject in found.values()] == ["Physik", "Art", "Optik"]
    assert found[EX + "optics"].terms == ("Licht", "LASER")
    assert EX + "art" in found.warnings[0]
    with pytest.raises(InputError, match=r"'fr'.*de, en"):
        read(THESAURUS, language="fr")


def test_a_deprecated_concept_hands_on_its_name_and_its_children(read):
    found = read(
        PREFIXES
        + """
        :root a skos:Concept ; skos:prefLabel "Root" .
        :radio skos:prefLabel "Radio" ; skos:broader :root .
        :wireless a skos:Concept ; skos:prefLabel "Wireless" ; owl:deprecated true ; dct:isReplacedBy :radio .
        :gone a skos:Concept ; skos:prefLabel "Gone" ; owl:deprecated true ; skos:broader :root .
        :valves skos:prefLabel "Valves" ; skos:broader :wireless, :gone, :valves, :elsewhere .
        """
    )
    assert [subject.label for subject in found.values()] == ["Root", "Radio", "Valves"]
    assert found[EX + "radio"].terms == ("Wireless",)
    assert set(found[EX + "valves"].parents) == {EX + "radio", EX + "root"}
    assert "Deprecated concepts were left out: 2" in found.warnings[0]
    assert "elsewhere" in found.warnings[1]


def test_skos_xl_labels_and_relative_names(read):
    found = read(PREFIXES + '<a> a skos:Concept ; xl:prefLabel [ xl:literalForm "Licht"@de ] .')
    assert (found.tree, found.vocabulary.language) == ([("a", "Licht")], "de")


def test_n_triples(read):
    skos = "http://www.w3.org/2004/02/skos/core#"
    found = read(f'<{EX}a>\t<{skos}prefLabel>\t"A" .\n<{EX}a> <{skos}topConceptOf> <{EX}> .\n')
    assert found.tree == [(EX + "a", "A")]


@pytest.mark.parametrize(
    "content",
    [
        as_xml(),
        as_xml(encoding="iso-8859-1"),
        as_xml(encoding="utf-16"),
        as_xml(f'<!DOCTYPE rdf:RDF [<!ENTITY ex "{EX}">]>', base="&ex;"),
        as_xml('<!DOCTYPE rdf:RDF SYSTEM "no-such-file.dtd">'),
    ],
)
def test_rdf_xml(read, content):
    found = read(content)
    assert (found.tree, found.vocabulary.language) == ([(EX + "geo", "Géologie")], "fr")


@pytest.mark.parametrize(
    ("doctype", "outside"),
    [
        ('<!DOCTYPE r [<!ENTITY x SYSTEM "{}">]>', "private"),
        ('<!DOCTYPE r SYSTEM "{}">', '<!ENTITY x "private">'),
        ('<!DOCTYPE r [<!ENTITY % p SYSTEM "{}"> %p;]>', '<!ENTITY x "private">'),
    ],
)
def test_nothing_outside_the_file_is_loaded(read, tmp_path, doctype, outside):
    (tmp_path / "outside").write_text(outside)
    with pytest.raises(InputError, match="Entities must be defined in the file") as refusal:
        read(as_xml(doctype.format((tmp_path / "outside").as_uri()), label="&x;"))
    assert "private" not in str(refusal.value)


def test_entities_that_multiply_are_refused(read):
    entities = "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(8))
    with pytest.raises(InputError, match="amplification"):
        read(as_xml(f'<!DOCTYPE r [<!ENTITY e0 "lava">{entities}]>', label="&e8;"))


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (PREFIXES + ':a skos:prefLabel "A" \n:b a skos:Concept .', "Line 8: the Turtle"),
        (PREFIXES + ":a :b :c .", "no skos:Concept"),
        (
            PREFIXES + ":a :b " + "<<( :a :b " * 5000 + ":c" + " )>>" * 5000 + " .",
            "limit of 100 triple terms",
        ),
        (as_xml()[:-30], "Line 4: the XML is cut short"),
        ('<?xml version="1.0"?><ONIXMessage/>', "root <ONIXMessage>"),
    ],
    ids=["syntax", "no concepts", "nested", "cut", "other XML"],
)
def test_refusals(read, content, message):
    with pytest.raises(InputError, match=message):
        read(content)


def graph(statements):
    labels = "".join(f':{name} a skos:Concept; skos:prefLabel "{name}"@en .' for name in "abc")
    return f"""@prefix skos: <http://www.w3.org/2004/02/skos/core#> . @prefix : <urn:x:> .
        @prefix iso: <http://purl.org/iso25964/skos-thes#> .
        @prefix rdf: <http://www.w3.org/1999/02/22-rdf-syntax-ns#> . {labels} {statements}"""


@pytest.mark.parametrize(
    "links",
    [
        ":b iso:broaderPartitive :a . :b iso:narrowerInstantial :c .",
        ":b skos:broaderTransitive :a . :c skos:broaderTransitive :a, :b .",
        ":a skos:narrower :b; skos:narrowerTransitive :b, :c . :c skos:broader :b .",
        ":b skos:broader :a, :c . :c skos:broader :b .",
    ],
)
def test_the_hierarchy_by_other_links_and_despite_a_cycle(read, links):
    subjects = read(graph(links))
    assert [each.parents for each in subjects.values()] == [(), ("urn:x:a",), ("urn:x:b",)]
    assert any("urn:x:b under urn:x:c" in each for each in subjects.warnings) == (":a, :c" in links)


def test_a_note_that_is_a_resource(read):
    subjects = read(
        graph(':a skos:scopeNote [rdf:value "Rocks."@en] . :b skos:definition <http://example.org/n> .')
    )
    assert [each.note for each in subjects.values()] == ["Rocks.", None, None]
