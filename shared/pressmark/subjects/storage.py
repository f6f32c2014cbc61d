"""Putting a scorer into an artefact and taking it out: it is dataclasses of arrays, numbers and lexicons."""

from dataclasses import fields, is_dataclass
from typing import Any, TypeVar, get_args, get_type_hints

import numpy as np

from pressmark.artefact import Artefact
from pressmark.subjects.rows import Lexicon
from pressmark.subjects.vocabulary.hierarchy import Hierarchy

T = TypeVar("T")


def store(value: Any) -> Artefact:
    """A hierarchy is left out: the classifier stores it once, as its vocabulary."""
    if isinstance(value, Lexicon):
        return value.to_artefact()
    artefact = Artefact({})
    for field in fields(value):
        member = getattr(value, field.name)
        if isinstance(member, np.ndarray):
            artefact = Artefact(artefact.meta, {**artefact.arrays, field.name: member})
        elif is_dataclass(member) or isinstance(member, Lexicon):
            artefact = artefact.with_part(field.name, store(member))
        elif not isinstance(member, Hierarchy):
            artefact = Artefact({**artefact.meta, field.name: member}, artefact.arrays)
    return artefact


def restore(kind: type[T], artefact: Artefact, hierarchy: Hierarchy) -> T:
    """The classes come from the annotations, never from the file."""
    members: dict[str, Any] = {}
    for name, hint in get_type_hints(kind).items():
        if hint is Hierarchy:
            members[name] = hierarchy
        elif hint is Lexicon:
            members[name] = Lexicon.from_artefact(artefact.part(name))
        elif name in artefact.arrays:
            members[name] = artefact.arrays[name]
        elif isinstance(artefact.meta[name], dict):
            members[name] = restore((get_args(hint) or (hint,))[0], artefact.part(name), hierarchy)
        else:
            members[name] = artefact.meta[name]
    return kind(**members)
