import re
import subprocess
import sys

import pytest
from playwright.sync_api import expect

from causemine.readers.tables import read_rows

SLOW = 60_000


@pytest.fixture(scope="module")
def address():
    command = [sys.executable, "-m", "causemine", "serve", "--port", "0", "--threads", "1"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as server:
        try:
            yield re.search(r"http://127\.0\.0\.1:\d+", server.stderr.readline())[0]
        finally:
            server.terminate()


def download(page, name, path):
    with page.expect_download() as started:
        page.get_by_role("link", name=name).click()
    started.value.save_as(path)
    return path


def test_a_pdf_becomes_a_report_and_a_sheet(browser, visit, address, tmp_path):
    printer = browser.new_page()
    printer.set_content(
        "<p style='break-after: page'>This is the report of the board for the year.</p>"
        "<p>Revenue fell because of the strike.</p>"
    )
    pdf = {"name": "<u>year.pdf", "mimeType": "application/pdf", "buffer": printer.pdf()}
    printer.close()

    page = visit(address)
    page.locator("#files").set_input_files([pdf, {**pdf, "name": "<u>broken.pdf", "buffer": b"%PDF-1.4 oops"}])
    page.get_by_role("button", name="Find causes").click()
    expect(page.locator("#centre")).to_be_visible(timeout=SLOW)
    page.locator(".edge").click()
    expect(page.locator("#quotes .place")).to_contain_text("<u>year.pdf · page 2")
    expect(page.locator("#problems")).to_contain_text("<u>broken.pdf")
    expect(page.locator("u")).to_have_count(0)

    [cells] = read_rows(download(page, "Download sheet", tmp_path / "findings.xlsx"))
    assert (cells["cause"], cells["effect"], cells["page"]) == ("the strike", "Revenue fell", 2)
    saved = visit(download(page, "Download report", tmp_path / "report.html").as_uri())
    expect(saved.locator("#rows mark.cause")).to_have_text("the strike")


def test_pasted_text_then_a_dropped_file(visit, address):
    page = visit(address)
    run = page.get_by_role("button", name="Find causes")
    run.click()
    expect(page.locator("#problems")).to_contain_text("Paste some text")
    page.get_by_label("Paste text").fill("Smoking causes cancer.")
    run.click()
    expect(page.locator("#rows mark.cause")).to_have_text(["Smoking"], timeout=SLOW)
    dropped = page.evaluate_handle(
        "() => { const d = new DataTransfer(); d.items.add(new File(['Heat causes cracks.'], 'a.txt')); return d; }"
    )
    page.dispatch_event("#drop", "drop", {"dataTransfer": dropped})
    run.click()
    expect(page.locator("#rows mark.cause")).to_have_text(["Smoking", "Heat"], timeout=SLOW)
