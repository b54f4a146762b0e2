import os
import random
import shutil

import pytest
from helpers import mine, store_rows

FLAGS = [
    "--headless",
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--window-size=1360,1000",
]


@pytest.fixture(scope="module")
def browser(tmp_path_factory):
    """Headless Chromium. Given both programs' paths, selenium looks for and downloads nothing."""
    chromium, driver = shutil.which("chromium"), shutil.which("chromedriver")
    if not (chromium and driver):
        pytest.skip("chromium and chromedriver are not on PATH")
    webdriver = pytest.importorskip("selenium.webdriver")
    options = webdriver.ChromeOptions()
    options.binary_location = chromium
    as_root = hasattr(os, "geteuid") and os.geteuid() == 0
    profile = f"--user-data-dir={tmp_path_factory.mktemp('profile')}"
    for flag in [*FLAGS, profile, *(["--no-sandbox"] if as_root else [])]:
        options.add_argument(flag)
    options.set_capability("goog:loggingPrefs", {"browser": "ALL"})
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("SE_OFFLINE", "true")
        patch.setenv("SE_AVOID_STATS", "true")
        with webdriver.Chrome(options, webdriver.ChromeService(driver)) as running:
            yield running


@pytest.fixture(scope="session")
def sales():
    """Synthetic lines of two stores. Gin, tonic and lime are one theme, and tea and jam another."""
    rng, rows = random.Random(1), []
    for key in range(600):
        theme = rng.choice([["gin", "tonic", "lime"], ["tea", "jam"], [], [], []])
        others = rng.sample([f"other {number}" for number in range(30)], rng.choice([1, 2, 4]))
        basket = {"basket": key, "store": "north" if key % 3 else "south", "times": 2 if key % 50 == 0 else 1}
        rows += [basket | {"item": item, "price": 100 * len(item)} for item in theme if rng.random() < 0.85]
        rows += [basket | {"item": item, "price": 1} for item in others]
    return rows


@pytest.fixture
def awkward():
    """Names that have broken other programs' exports."""
    return [
        *(
            "salt, coarse",
            'Ben\'s "best"',
            '"quoted"',
            "two\nlines",
            "tab\there",
            "back\\slash",
            "crème 🍮",
            " padded ",
        ),
        *(
            "=1+1",
            "-5% off",
            "@x",
            "+1",
            " =1+1",
            "\t=1+1",
            "a;=1+1;",
            "a,=1+1",
            "a\n=1+1",
            "{=1+1}",
            "007",
            "NULL",
            "",
        ),
        *("<script>ran = 1</script>", "</script><img src=x onerror='ran = 1'>", "<!--<script>", "<r><t>a&b</t></r>"),
        *("<a href='x.html'>link</a>", "<b>bold</b>", "&lt;", "$data", "%{x}", "__proto__", "_x0041_", "mailto:x"),
    ]


@pytest.fixture
def awkward_rules(con, awkward):
    """In each segment, the rules between an item of the same name and "partner". An item's label is its name too."""
    rows = [
        {"basket": place, "item": item, "name": item, "store": name}
        for place, name in enumerate(awkward)
        for item in (name, "partner")
    ]
    store_rows(con, rows)
    return mine(con, segment="store", labels="name", min_count=1)
