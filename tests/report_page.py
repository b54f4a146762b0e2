"""A report's data as Python values, and the report in a browser."""

import base64
import csv
import gzip
import json
import re
import time
from urllib.parse import urlencode

SIZES = {"desktop": (1360, 900), "phone": (375, 740)}


def data_of(path):
    """All of a page that depends on the result, but for its title and the time."""
    html = path.read_text(encoding="utf-8")
    report, tables = re.findall(r'type="application/\w+">(.*?)</script>', html)
    return json.loads(report) | json.loads(gzip.decompress(base64.b64decode(tables))) | {"minedAt": None}


def rules_of(path):
    """Each rule as a dict, with its segment's name and its items."""
    data = data_of(path)
    rules = [dict(zip(data["rules"], row, strict=True)) for row in zip(*data["rules"].values(), strict=True)]
    for rule in rules:
        rule["segment"] = data["segments"][rule["segment"]]["name"]
        for side in ("antecedent", "consequent"):
            rule[side] = [data["products"][number]["item"] for number in rule[side]]
    return rules


def themes_of(path):
    data = data_of(path)
    return [
        theme | {"items": [data["products"][each]["item"] for each in theme["products"]]} for theme in data["themes"]
    ]


class Page:
    def __init__(self, browser, path, size="desktop", **state):
        self.browser, self.run, self.command = browser, browser.execute_script, browser.execute_cdp_cmd
        width, height = SIZES[size]
        screen = {"width": width, "height": height, "deviceScaleFactor": 1, "mobile": size == "phone"}
        self.command("Emulation.setDeviceMetricsOverride", screen)
        self.open(f"{path.as_uri()}#{urlencode(state)}")

    def open(self, address):
        self.browser.get("about:blank")
        self.browser.get(address)
        self.wait_for(lambda: self.text("#title"))

    def wait_for(self, condition):
        deadline = time.monotonic() + 20
        while not (outcome := condition()):
            assert time.monotonic() < deadline, self.text("main")[:500]
            time.sleep(0.02)
        return outcome

    def find(self, selector):
        return self.browser.find_element("css selector", selector)

    def texts(self, selector):
        return self.run("return [...document.querySelectorAll(arguments[0])].map((e) => e.textContent)", selector)

    def text(self, selector):
        return "".join(self.texts(selector))

    def column(self, title):
        return self.texts(f'td[data-title="{title}"]')

    def changing(self, action):
        """Do something, and wait until the view has been drawn again."""
        before = self.find("#view > div")
        action()
        self.wait_for(lambda: self.run("return document.querySelector('#view > div')") not in (before, None))

    def click(self, selector):
        self.run("arguments[0].scrollIntoView({block: 'center'})", self.find(selector))
        self.changing(self.find(selector).click)

    def type(self, name, text):
        """In one stroke, as the page may otherwise be drawn halfway."""
        self.run("arguments[0].focus(); arguments[0].select()", self.find(f"[name={name}]"))
        self.changing(lambda: self.command("Input.insertText", {"text": text}))

    def press(self, key):
        self.browser.switch_to.active_element.send_keys(key)

    def copied(self, button):
        self.command("Browser.grantPermissions", {"permissions": ["clipboardReadWrite", "clipboardSanitizedWrite"]})
        self.run("document.getElementById('shared').textContent = ''")
        self.find(button).click()
        assert self.wait_for(lambda: self.text("#shared")).startswith("Copied")
        return self.run("return navigator.clipboard.readText()")

    def downloaded(self, folder):
        self.command("Browser.setDownloadBehavior", {"behavior": "allow", "downloadPath": str(folder)})
        self.find("#download").click()
        (file,) = self.wait_for(lambda: [each for each in folder.glob("*.csv") if each.stat().st_size])
        return file.read_bytes().decode("utf-8-sig")


def sheet_of(text, delimiter=","):
    """The lines above a table, and its rows."""
    heading, _, table = text.replace("\r\n", "\n").partition("\n\n")
    return heading, list(csv.DictReader(table.splitlines(), delimiter=delimiter))
