"""The fields that Wagtail's script makes for a page's sections, found from their blocks."""

import pytest
from wagtail import blocks
from wagtail.images.blocks import ImageChooserBlock

from cms.owner.blocks import Sections
from tests.bad_input import values
from tests.bad_input.visiting import Form
from tests.cms.owner.screens import PUBLISH, festival_page, form_values, page_url, upload
from tests.fixtures.bookings import catalog

KINDS = Sections().child_blocks


def fields_of(block, name, photo):
    if isinstance(block, blocks.StructBlock):
        children = (fields_of(b, f"{name}-{n}", photo) for n, b in block.child_blocks.items())
        return {key: value for child in children for key, value in child.items()}
    if isinstance(block, blocks.ListBlock):
        return list_of(block.child_block, name, photo)
    return {name: str(photo.pk) if isinstance(block, ImageChooserBlock) else "Plain"}


def list_of(block, name, photo):
    """Two, so that they are put in order."""
    fields = {f"{name}-count": "2"}
    for n in "01":
        fields |= {f"{name}-{n}-order": n, f"{name}-{n}-deleted": "", f"{name}-{n}-id": ""}
        fields |= fields_of(block, f"{name}-{n}-value", photo)
    return fields


@pytest.mark.parametrize("kind", KINDS)
def test_no_section_can_crash_the_editor_or_what_shows_it(owner, kind):
    fields = list_of(KINDS[kind], "sections", upload(owner.client, "Steamed fish"))
    fields |= {"sections-0-type": kind, "sections-1-type": kind}
    edit, preview = page_url(), page_url("edit/preview/")
    whole = form_values(owner.client.get(edit)) | fields
    compare = page_url(f"revisions/compare/{festival_page().live_revision_id}...latest/")
    ways = [
        (Form("POST", edit, whole | PUBLISH), [f"/{catalog().festival.slug}/", compare]),
        (Form("POST", edit, whole), [page_url("view_draft/"), compare]),
        (Form("POST", preview, whole), [preview]),
    ]
    assert owner.submit(ways[0][0], {}).status_code == 302
    first = {name: usual for name, usual in fields.items() if "-1-" not in name}
    for n, (form, then) in enumerate(ways):
        words = {name: usual for name, usual in first.items() if usual == "Plain"}
        frame = {name: usual for name, usual in first.items() if name not in words}
        left_out = [{name: []} for name in first]
        for changes in [
            *values.for_form(words, kind, n),
            *values.for_form(frame, kind, n)[1:],
            *values.some(left_out, kind, n),
        ]:
            owner.submit(form, changes, then=then)
    twins = [{name: "1"} for name in first if name.endswith("-order")]
    for changes in [*twins, *({name: "a\0b"} for name in first if name.endswith("-id"))]:
        owner.submit(ways[0][0], changes)
    assert list(owner.crashes.values()) == []
