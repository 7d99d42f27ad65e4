"""The review page in Chromium, against the real command."""

import re

import pytest
from playwright.sync_api import expect
from support import sets, translated_sets

SELECT = """(wanted) => {
  const paragraph = document.getElementById("target");
  const start = paragraph.textContent.indexOf(wanted), stop = start + wanted.length;
  const range = new Range();
  let passed = 0;
  const texts = document.createTreeWalker(paragraph, NodeFilter.SHOW_TEXT);
  while (texts.nextNode()) {
    const node = texts.currentNode, end = passed + node.length;
    if (start >= passed && start < end) range.setStart(node, start - passed);
    if (stop > passed && stop <= end) range.setEnd(node, stop - passed);
    passed = end;
  }
  return range.getBoundingClientRect().toJSON();
}"""


@pytest.fixture
def serve(start):
    def run(folder, port=0):
        process = start(
            "-m",
            "nativegap",
            "review",
            f"path={folder}",
            f"port={port}",
            "reviewer=first",
            "open_browser=false",
        )
        line = process.stdout.readline()
        return process, re.search(r"http://\S+:(\d+)/", line)

    return run


def press(page, *keys):
    for key in keys:
        page.keyboard.press(key)
    expect(page.locator("body")).to_have_attribute("aria-busy", "false")


def drag_over(page, text):
    box = page.evaluate(SELECT, text)
    middle = box["top"] + box["height"] / 2
    page.mouse.move(box["left"] + 0.5, middle)
    page.mouse.down()
    page.mouse.move(box["right"] - 0.5, middle, steps=3)
    page.mouse.up()
    press(page)


def test_a_review_by_keyboard_and_mouse_survives_a_killed_server(page, serve, tmp_path):
    items = [
        ("Die Stadt liegt am Meer", "Meer", 0.9),
        ("Er baute ein rotes Haus dort", "Haus dort", 0.2),
        ("😀 <b>Anna</b> sang <img src=x onerror=alert(1)>", None, 0),
        ("Unsinn steht hier", "Unsinn", 0.5),
        ("Zweifel bleiben", "Zweifel", 0.6),
        ("Niemand sah das", "Niemand", 0.95),
    ]
    server, address = serve(translated_sets.build(tmp_path, items))
    requested = []
    page.on("request", lambda request: requested.append(request.url))
    page.goto(address[0])
    answer = page.locator("#target mark")

    expect(page.locator("#target")).to_have_text(items[2][0])
    press(page, "Enter")
    expect(page.locator("#message")).to_contain_text("Mark the answer")
    drag_over(page, "Anna")
    press(page, "Enter", "a", "a", "s", "d")
    expect(answer).to_have_text("rotes Haus")
    press(page, "e", "Control+a")
    page.keyboard.type("Was baute er?")
    press(page, "Enter", "Enter", "Enter", "u")
    expect(answer).to_have_text("Unsinn")
    press(page, "x")

    server.kill()
    server.wait()
    press(page, "m")
    expect(page.locator("#message")).to_contain_text("does not answer")
    server, _ = serve(tmp_path, address[1])
    press(page, "m")
    page.reload()
    expect(page.locator("#count")).to_have_text("4 of 6")
    press(page, "n", "p", "Enter")
    page.select_option("#filter", "flagged")
    expect(answer).to_have_text("Zweifel")
    page.get_by_role("button", name="Export").click()

    # Meer is right; "Haus dort" shares one word of two; Anna was not placed.
    expect(page.locator("#summary")).to_contain_text(
        re.compile(r"Table 4\) *\| *33\.33 \| *50\.00 \| *3")
    )
    paragraphs = sets.read(tmp_path / "verified.json")["data"][0]["paragraphs"]
    assert [(q["question"], *q["answers"][0].values()) for p in paragraphs for q in p["qas"]] == [
        ("Which?", "Meer", 19),
        ("Was baute er?", "rotes Haus", 13),
        ("Which?", "Anna", 5),
    ]
    assert all(url.startswith((address[0], "data:")) for url in requested)
    server.terminate()
    assert "3 of 6 questions are verified" in server.communicate()[0]


def test_any_script_selects_by_whole_characters(page, serve, tmp_path):
    family = "👨\u200d👩\u200d👧"
    cases = [
        ("وقع الملك معاهدة السلام", "الملك", ["f"], "الملك معاهدة"),
        ("𠮷野家在北京开业", "北", ["Shift+F"], "北京"),
        ("เขาดื่มน้ำเย็น", "ดื่ม", ["Shift+F"], "ดื่มน้ำ"),
        ("ฉันชอบกินข้าวมาก", "กิน", ["a"], "ชอบกิน"),
        ("ein Cafe\u0301 hier", "Caf", ["Shift+F"], "Cafe\u0301"),
        (f"{family}{family} da", "da", ["Shift+A"], f"{family} da"),
        ("😀😀 הוא גר בירושלים היום", "גר", "בירושלים", "בירושלים"),
    ]
    items = [(text, automatic, n / 10) for n, (text, automatic, *_) in enumerate(cases)]
    page.goto(serve(translated_sets.build(tmp_path, items, "th"))[1][0])
    expect(page.locator("#count")).to_have_text("0 of 7")
    for _, _, gesture, _ in cases:
        drag_over(page, gesture) if isinstance(gesture, str) else press(page, *gesture)
        press(page, "Enter")
    assert [row["answer"] for row in sets.read_lines(tmp_path / "decisions.jsonl")] == [
        c[-1] for c in cases
    ]


def test_the_second_of_two_tabs_is_told_and_saves_nothing(page, serve, tmp_path):
    address = serve(translated_sets.build(tmp_path, [("eins zwei", "zwei", 0.5)]))[1][0]
    other = page.context.new_page()
    for tab in (page, other):
        tab.goto(address)
        expect(tab.locator("#answer")).to_have_text("zwei")
    press(page, "Enter")
    press(other, "x")
    expect(other.locator("#message")).to_contain_text("another tab")
    assert [row["action"] for row in sets.read_lines(tmp_path / "decisions.jsonl")] == ["accept"]
