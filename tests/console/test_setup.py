from playwright.sync_api import expect

from tests.console.browser import downloaded, file_named
from tests.harness.api import eventually, fresh
from tests.harness.books import THEME_VOCABULARY, themed_books
from tests.harness.subscriptions import Subscription, book
from tests.harness.suite import EXAMPLES


def step(page, title, name, *files, **choices):
    section = page.get_by_role("region", name=title, exact=True)
    section.get_by_label("Name", exact=True).fill(name)
    if files:
        section.locator("[type=file]").set_input_files(list(files))
    for label, value in choices.items():
        section.locator(f"[name={label}]").select_option(value)
    return section


def start(section):
    section.locator("[type=submit]").click()
    return section


def test_from_two_files_to_a_classifier(console, api):
    name, page = fresh(), console.open("setup")
    catalogue = start(step(page, "Catalogue", name, EXAMPLES / "books.jsonl"))
    expect(catalogue.locator(".notice.good")).to_contain_text(f"books.jsonl into {name}: 72 new")
    start(step(page, "Vocabulary", name, EXAMPLES / "subjects.csv"))

    training = step(page, "Topic model", name, corpus=name)
    training.get_by_label("Topics").fill("6")
    training.get_by_label("Sweeps").fill("100000")
    training.get_by_role("button", name="Train").dblclick(delay=200)
    expect(training.get_by_role("img", name="Log-likelihood")).to_be_visible()
    expect(start(training).get_by_role("alert")).to_contain_text("is being made already")
    assert len([job for job in api.items("/v1/training/jobs") if job["target"].startswith(name)]) == 1
    page.reload()
    expect(training.locator(".job")).to_contain_text("of 100,000 sweeps")
    training.get_by_role("button", name="Cancel").click()
    expect(training.get_by_role("alert")).to_contain_text("cancelled")

    step(page, "Topic model", name, corpus=name).get_by_label("Topics").fill("6")
    training.get_by_label("Sweeps").fill("40")
    expect(start(training).get_by_role("status")).to_contain_text("found 6 topics in 72 books")
    start(step(page, "Classifier", name, vocabulary=name, model=name))
    page.get_by_role("link", name="Classify a book").click()
    expect(page.get_by_label("Classifier")).to_have_value(f"{name}@1")
    assert api.get(f"/v1/classifiers/{name}")["model"] == api.get(f"/v1/models/{name}")["reference"]


def test_a_click_is_not_lost_when_an_earlier_step_ends_during_it(console, api):
    for _ in range(8):  # enough for their table to reach into the window
        api.vocabulary(THEME_VOCABULARY)
    name, page, held = api.corpus(themed_books(40)), console.open("setup"), []
    page.route(
        "**/v1/vocabularies",
        lambda route: held.append(route) if route.request.method == "POST" else route.continue_(),
    )
    vocabulary = start(step(page, "Vocabulary", name, EXAMPLES / "subjects.csv"))
    training = step(page, "Topic model", name, corpus=name)
    training.get_by_label("Topics").fill("2")
    training.get_by_label("Sweeps").fill("10")
    training.get_by_role("button", name="Train").hover()
    page.mouse.down()
    eventually(lambda: page.title() and held)  # requests are seen only during a call to the browser
    held[0].continue_()
    expect(vocabulary.locator(".notice.good")).to_be_attached()
    page.mouse.up()
    expect(training.locator(".notice.good")).to_contain_text("found 2 topics")


def test_a_refused_file_leaves_no_catalogue_and_can_be_sent_again_once_corrected(console, api, tmp_path):
    name, page = fresh(), console.open("setup")
    (file := tmp_path / "books.jsonl").write_text('{"id": "1", "title": ')
    catalogue = start(step(page, "Catalogue", name, file))
    expect(catalogue.get_by_role("alert")).to_contain_text("books.jsonl")
    expect(catalogue.get_by_role("link", name=name)).to_have_count(0)
    eventually(lambda: api.http.get(f"/v1/corpora/{name}").status_code == 404)

    step(page, "Catalogue", name, file).get_by_label("Language").fill("de")
    file.write_text('{"id": "1", "title": "Vulkane"}\n')
    expect(start(catalogue).get_by_role("alert")).to_contain_text("has changed since you chose it")
    start(step(page, "Catalogue", name, file))
    expect(catalogue.locator(".notice.good")).to_contain_text("1 new")
    expect(catalogue.get_by_role("alert")).to_have_count(0)
    assert api.get(f"/v1/corpora/{name}")["language"] == "de"


def test_each_files_report_tells_all_that_its_import_did(console, api):
    stored = [{"id": "1", "title": "Magma", "isbn": "9780306406157"}, {"id": "2", "title": "Yeast"}]
    name, page = api.corpus(stored), console.open("setup")
    changes = file_named("changes.csv", "id,title,isbn\n1,Rigging,9781861972712\n2,Yeast and flour,\n")
    broken = file_named("broken.jsonl", '{"id": "3", "title": "Pawn"}\n' + '{"id": "4"}\n' * 1100)
    catalogue = start(step(page, "Catalogue", name, changes, broken))
    expect(catalogue).to_contain_text(f"changes.csv into {name}: 1 changed and 1 rejected")
    expect(catalogue).to_contain_text(f"broken.jsonl into {name}: 1 new and 1,100 rejected")
    expect(catalogue).to_contain_text("1,100 records could not be used. The first 1,000 are listed")
    expect(catalogue.locator(".notice.good")).to_have_count(0)

    catalogue.get_by_role("button", name="Replace those books").click()
    assert b"Magma" in downloaded(page, "Download a copy first")
    page.get_by_role("button", name="Replace them").click()
    expect(catalogue).to_contain_text("1 replaced by another book")
    assert api.get(f"/v1/corpora/{name}/documents/1")["title"] == "Rigging"


def test_a_cancelled_import_says_what_it_kept(console, api):
    name, page = api.corpus(), console.open("setup")
    rows = "".join(f"{number},Book {number}\n" for number in range(400_000))
    catalogue = start(step(page, "Catalogue", name, file_named("large.csv", f"id,title\n{rows}")))
    expect(catalogue.locator(".job")).to_be_visible()
    eventually(lambda: api.get(f"/v1/corpora/{name}")["documents"])
    catalogue.get_by_role("button", name="Cancel").click()
    expect(catalogue.get_by_role("alert")).to_contain_text("cancelled")
    expect(catalogue).to_contain_text(f"stays: {api.get(f'/v1/corpora/{name}')['documents']:,} new")
    catalogue.get_by_role("button", name=f"Delete {name}").click()
    page.keyboard.press("Enter")  # declines
    catalogue.get_by_role("button", name=f"Delete {name}").click()
    page.get_by_role("dialog").get_by_role("button", name=f"Delete {name}").click()
    expect(catalogue.get_by_role("link", name=name)).to_have_count(0)


def test_unknown_columns_are_mapped_with_a_preview(console, api):
    name, page = fresh(), console.open("setup")
    table = file_named("list.csv", "Nr,Werk,Worum,Code\n7,Fire,Lava and magma,RBC\n")
    catalogue = step(page, "Catalogue", name, table)
    expect(catalogue.get_by_role("row", name="Worum")).to_contain_text("Lava and magma")
    for column, field in {
        "Werk": "title",
        "Nr": "id",
        "Worum": "description",
        "Code": "subjects.thema",
    }.items():
        with page.expect_response("**/previews"):
            catalogue.get_by_label(f"Column {column}").select_option(field)
    expect(catalogue.locator(".mapping .notice")).to_have_count(0)
    expect(start(catalogue).locator(".notice.good")).to_contain_text("1 new")
    expected = {"id": "7", "title": "Fire", "description": "Lava and magma", "subjects": {"thema": ["RBC"]}}
    assert expected.items() <= api.get(f"/v1/corpora/{name}/documents/7").items()


def test_nothing_is_replaced_unasked_and_versions_are_restored_and_deleted(console, api):
    name, page = api.vocabulary(THEME_VOCABULARY), console.open("setup")
    before = api.get("/v1/vocabularies/general/versions")["items"]
    vocabulary = start(step(page, "Vocabulary", "general", file_named("mine.csv", THEME_VOCABULARY)))
    expect(page.get_by_role("dialog")).to_contain_text("came with Pressmark")
    page.keyboard.press("Enter")
    start(step(page, "Vocabulary", name))
    page.get_by_role("button", name=f"Replace {name}").click()
    expect(vocabulary.locator(".notice.good")).to_contain_text(f"{name}@2")
    assert api.get("/v1/vocabularies/general/versions")["items"] == before

    page.get_by_role("button", name=f"Versions of {name}").click()
    page.get_by_role("button", name=f"Make {name}@1 current").click()
    page.get_by_role("button", name=f"Delete {name}@2").click()
    page.get_by_role("dialog", name=f"Delete {name}@2?").get_by_role("button", name="Delete").click()
    expect(page.get_by_role("dialog").locator("tbody tr")).to_have_count(1)
    assert [each["version"] for each in api.items(f"/v1/vocabularies/{name}/versions")] == [1]


def test_a_new_version_learns_from_labels_and_verdicts_and_waits_to_be_made_current(console, api):
    vocabulary = api.vocabulary(THEME_VOCABULARY)
    name = api.build("classifiers", vocabulary=vocabulary)
    themes = ("volcanoes", "baking", "sailing", "chess")
    coded = [{**each, "subjects": {"local": [themes[at % 4]]}} for at, each in enumerate(themed_books(40))]
    corpus = api.corpus(coded)
    subscription = Subscription(api, name, [book("judged", "chess")]).caught_up()
    subscription.confirm("judged", "chess")

    page = console.open("setup")
    building = step(page, "Classifier", name, vocabulary=vocabulary, model="", labelled=corpus)
    building.get_by_label("The scheme of their codes").fill("local")
    expect(building.get_by_label(f"1 verdict of {subscription.id}")).to_be_checked()
    expect(start(building)).to_contain_text(f"{name}@2 is not in use")
    expect(building).to_contain_text(f"Compared with {name}@1")
    assert api.get(f"/v1/classifiers/{name}")["version"] == 1
    building.get_by_role("button", name=f"Make {name}@2 current").click()
    expect(building).to_contain_text(f"{name}@2 is now the current version")
    built = api.get(f"/v1/classifiers/{name}")
    assert (built["labels"]["corpus"], built["feedback"]["subscriptions"]) == (corpus, [subscription.id])

    page = console.open("review", subscription=subscription.id)
    page.get_by_role("button", name=f"Move to {name}@2").click()
    expect(page.locator(".notice.good").first).to_contain_text(f"{name}@2 has read 1 book again")
