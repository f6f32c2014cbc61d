"""Unmistakable model-written books, and a feed in which they have right and wrong codes."""

from lxml import etree

from tests.formats.builders import collateral, detail, onix, product, subject

BREAD = {
    "title": "Sourdough Bread Baking",
    "description": "A cookbook of sixty bread recipes for the home baker: keep a sourdough starter, knead "
    "and prove the dough, and bake crusty loaves, baguettes and rye bread in your own oven.",
}
MURDER = {
    "title": "Death at the Lock",
    "description": "When a body is pulled from the canal, Detective Inspector Hale must find the killer. Her "
    "murder investigation turns up three suspects and no alibi. A gripping police procedural crime novel.",
}


def isbn(number):
    digits = f"978316148{number:03}"
    return digits + str(-sum(int(d) * (3 if n % 2 else 1) for n, d in enumerate(digits)) % 10)


def feed(scheme="10", **codes):
    """A bread book for each keyword, with those codes. The first is its main subject."""
    return onix(
        *(
            product(
                detail(
                    *(subject(scheme, code, main=not n) for n, code in enumerate(some.split())),
                    title=BREAD["title"],
                ),
                collateral(("03", BREAD["description"])),
                reference=name,
                isbn=isbn(number),
            )
            for number, (name, some) in enumerate(codes.items())
        )
    ).encode()


BACKLIST = {"right": "CKB009000", "broad": "CKB000000", "wrong": "FIC027020", "typo": "CKB09", "bare": ""}


def codes_in(data):
    """By record, its codes. The main one has a star."""
    return {
        record.findtext("{*}RecordReference"): [
            each.findtext("{*}SubjectCode") + "*" * (each.find("{*}MainSubject") is not None)
            for each in record.iter("{*}Subject")
        ]
        for record in etree.fromstring(data).iter("{*}Product")
    }
