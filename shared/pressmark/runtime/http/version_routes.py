"""The routes that vocabularies, models and classifiers have alike, and holds."""

from collections.abc import Callable
from typing import Any

from flask import Response, send_file
from marshmallow import Schema
from sqlalchemy import Connection

from pressmark.runtime.errors import InUseError
from pressmark.runtime.http.access import needs
from pressmark.runtime.http.blueprint import Blueprint
from pressmark.runtime.http.schemas import (
    BINARY,
    CountedPagingSchema,
    CurrentSchema,
    DeletedSchema,
    HoldSchema,
    PagingSchema,
    list_of,
    page,
    page_of_all,
)
from pressmark.runtime.jobs.store import Jobs
from pressmark.runtime.resources import Resources
from pressmark.runtime.versions import Version, Versions


def add_version_routes(
    blueprint: Blueprint,
    versions: Versions,
    schema: type[Schema],
    seen_with: str = "write",
    deletable: bool = True,
) -> None:
    """`seen_with` is the scope that may list them. A service with its own DELETE route unsets `deletable`."""
    noun, resources = versions.noun, versions.resources
    listed = list_of(schema)

    @blueprint.get("")
    @blueprint.doc(summary=f"List {versions.collection}, each at its current version")
    @blueprint.arguments(PagingSchema, location="query")
    @blueprint.response(200, listed)
    @needs(seen_with)
    def list_all(paging: dict[str, Any]) -> dict[str, Any]:
        with resources.database.read() as db:
            found = versions.current(db, paging.get("cursor"), paging["limit"] + 1)
        return page(found, paging["limit"], lambda version: version.name, Version.to_json)

    @blueprint.get("/<reference>")
    @blueprint.doc(summary=f"Get a {noun}")
    @blueprint.response(200, schema)
    @needs(seen_with)
    def get(reference: str) -> dict[str, Any]:
        return versions.get(reference).to_json()

    @blueprint.doc(summary=f"Delete a {noun}: one version if it is pinned, else all")
    @blueprint.response(200, DeletedSchema)
    @needs("admin")
    def delete(reference: str) -> dict[str, Any]:
        with resources.database.write() as db:
            return {"deleted": [version.reference for version in versions.delete(db, reference)]}

    if deletable:
        blueprint.delete("/<reference>")(delete)

    @blueprint.get("/<reference>/artefact")
    @blueprint.doc(summary=f"Download a {noun} as Pressmark stores it")
    @blueprint.response(200, BINARY, content_type="application/octet-stream")
    def download(reference: str) -> Response:
        version = versions.get(reference)
        name = f"{version.name}-{version.number}.safetensors"
        return send_file(versions.file(version), "application/octet-stream", True, name)

    @blueprint.get("/<reference>/versions")
    @blueprint.doc(summary=f"List the versions of a {noun}")
    @blueprint.arguments(CountedPagingSchema, location="query")
    @blueprint.response(200, listed)
    def list_versions(paging: dict[str, Any], reference: str) -> dict[str, Any]:
        with resources.database.read() as db:
            every = versions.of(db, reference.partition("@")[0]) or [versions.find(db, reference)]
        return page_of_all(every, paging, Version.to_json)

    @blueprint.put("/<reference>/current")
    @blueprint.doc(summary=f"Choose the version that a {noun}'s name means")
    @blueprint.arguments(CurrentSchema, example={"version": 1})
    @blueprint.response(200, schema)
    def choose_current(body: dict[str, Any], reference: str) -> dict[str, Any]:
        name = reference.partition("@")[0]
        with resources.database.write() as db:
            # A job that was accepted before this call would overturn it afterwards.
            if earlier := Jobs(resources).unfinished(db, versions.thing(name)):
                raise InUseError(f"Job {earlier[0].id} is changing {name!r}. Let it end, or cancel it.")
            versions.make_current(db, name, versions.find(db, f"{name}@{body['version']}", "version").number)
            return versions.find(db, name).to_json()

    add_hold_routes(
        blueprint, resources, "reference", lambda db, held: versions.thing(versions.find(db, held).reference)
    )


def add_hold_routes(
    blueprint: Blueprint, resources: Resources, variable: str, thing: Callable[[Connection, str], str]
) -> None:
    """`thing` gives the held thing's full name from the route's `variable`, or raises if there is none."""

    @blueprint.put(f"/<{variable}>/holds/<holder>")
    @blueprint.arguments(HoldSchema, example={"seconds": 3600})
    @blueprint.response(200, HoldSchema)
    def take_hold(body: dict[str, Any], holder: str, **path: str) -> dict[str, Any]:
        """Hold it, so that it cannot be deleted

        Jobs and subscriptions do this for their inputs.
        """
        with resources.database.write() as db:
            resources.holds.take(db, thing(db, path[variable]), holder, body["seconds"])
        return body

    @blueprint.delete(f"/<{variable}>/holds/<holder>")
    @blueprint.response(200, DeletedSchema)
    def release_hold(holder: str, **path: str) -> dict[str, Any]:
        """Release a hold"""
        with resources.database.write() as db:
            resources.holds.release(db, thing(db, path[variable]), holder)
        return {"deleted": [holder]}
