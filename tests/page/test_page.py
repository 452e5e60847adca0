"""Drives the page in headless Chromium, as a reader would."""
import csv
import io
import json
import os
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path
from xml.etree import ElementTree

from selenium import webdriver
from selenium.webdriver.chrome.service import Service
from selenium.webdriver.common.action_chains import ActionChains
from selenium.webdriver.common.by import By
from selenium.webdriver.common.keys import Keys
from selenium.webdriver.support.ui import Select, WebDriverWait

from scaled import write_copies

ROOT = Path(__file__).resolve().parents[2]
REFERENCE = ROOT / "results/reference/h100.csv"
MARKUP = '=1+1 </script><img src=x onerror="alert(1)"><!-- &amp; \''


def report(*arguments):
    program = ROOT / os.environ.get("BUILD", "build") / "coalesce-report"
    return subprocess.run([program, *arguments], check=True, capture_output=True, text=True).stdout


def rows_of(text):
    return list(csv.DictReader(io.StringIO(text)))


def key_of(row):
    names = ("experiment", "workload", "variant", "record_bytes", "touched_bytes", "offset_bytes", "n", "cache")
    return tuple(row[name] for name in names)


class Page(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        cls.folder = Path(tempfile.mkdtemp())
        cls.addClassCleanup(shutil.rmtree, cls.folder)
        cls.runs = write_copies(REFERENCE, 12, cls.folder)
        for count in (1, 2, 6, 12):
            report("html", *cls.runs[:count], "-o", cls.folder / f"{count}.html")
        options = webdriver.ChromeOptions()
        options.add_argument("--headless=new")
        options.add_argument("--no-sandbox")
        options.add_experimental_option("prefs", {"download.default_directory": str(cls.folder)})
        options.set_capability("goog:loggingPrefs", {"browser": "ALL", "performance": "ALL"})
        cls.browser = webdriver.Chrome(service=Service(shutil.which("chromedriver")), options=options)
        cls.addClassCleanup(cls.browser.quit)
        cls.browser.get("about:blank")
        cls.browser.get_log("performance")

    def tearDown(self):
        self.assertEqual(self.browser.get_log("browser"), [])
        for entry in self.browser.get_log("performance"):
            message = json.loads(entry["message"])["message"]
            if message["method"] == "Network.requestWillBeSent":
                self.assertRegex(message["params"]["request"]["url"], r"^(file:.*\.html$|data:|blob:)")

    def open(self, name, link="", width=1440):
        size = {"width": width, "height": 900, "deviceScaleFactor": 1, "mobile": width < 500}
        self.browser.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", size)
        self.browser.get("about:blank")
        self.browser.get((self.folder / f"{name}.html").as_uri() + link)

    def one(self, selector):
        return self.browser.find_element(By.CSS_SELECTOR, selector)

    def texts(self, selector):
        script = "return [...document.querySelectorAll(arguments[0])].map((node) => node.textContent.trim())"
        return self.browser.execute_script(script, selector)

    def press(self, selector, words):
        """Uses the keyboard, so that every control is shown to work by it."""
        control = self.one(selector).find_element(By.XPATH, f".//*[self::button or self::summary or self::label][.='{words}']")
        (control.find_elements(By.TAG_NAME, "input") or [control])[0].send_keys(Keys.SPACE)

    def saved(self, selector, button, name):
        path = self.folder / name
        path.unlink(missing_ok=True)
        self.press(selector, button)
        WebDriverWait(self.browser, 20).until(lambda _: path.exists() and path.stat().st_size > 0)
        return path.read_text(encoding="utf-8")

    def test_the_first_screen_says_which_is_fastest_for_which_work(self):
        for count in (1, 2, 6, 12):
            self.open(count)
            table = self.one(".scores").rect
            self.assertLess(table["y"] + table["height"], 900)
            self.assertEqual(len(self.texts(".winners td")), 7)
        fastest = dict(zip(self.texts(".scores thead tr:first-child th")[1:], self.texts(".winners td")))
        self.assertEqual(fastest["streaming"], "RTX PRO 6000 Blackwell Server Edition")
        self.assertEqual(fastest["sorting"], "RTX 4070 Ti")

    def test_twelve_runs_are_under_3_mb(self):
        self.assertLess((self.folder / "12.html").stat().st_size, 3e6)

    def test_the_ranking_is_that_of_the_command_line(self):
        self.open(6)
        lines = report("rank", "--format", "markdown", *self.runs[:6]).splitlines()
        printed = [line.strip("| ").split(" | ") for line in lines if line.startswith("| ")]
        self.assertEqual(self.texts(".scores tbody th, .scores tbody td"), [cell for line in printed[-6:] for cell in line])

    def test_the_answers_are_those_of_the_command_line(self):
        self.open(2)
        printed = " ".join(report("compare", *self.runs[:2]).split())
        cells = self.texts("#map .stacks td")
        self.assertGreater(len(cells), 60)
        self.assertIn(" ".join(cells), printed)

    def test_every_row_has_the_numbers_of_the_command_line(self):
        self.open(2)
        saved = {(row["run"], key_of(row)): row for row in rows_of(self.saved("#rows", "CSV", "rows.csv"))}
        printed = rows_of(report("compare", "--format", "csv", *self.runs[:2]))
        self.assertGreater(len(printed), 4000)
        for row in printed:
            own = saved[row["run"], key_of(row)]
            self.assertEqual(float(own["median_ms"]), float(row["median_ms"]))
            if own["share_of_copy"]:
                self.assertEqual(float(own["share_of_copy"]), float(row["share_of_ceiling"]))
            if own["baseline"]:
                baseline = saved[row["run"], key_of(dict(row, variant=own["baseline"]))]
                self.assertAlmostEqual(float(own["speedup"]) * float(row["median_ms"]) / float(baseline["median_ms"]), 1, 4)

    def test_times_are_rounded_as_on_the_command_line(self):
        self.open(1, "#show=all.rows&filter=stride+64+B+2^26")
        printed = report("table", "--experiment", "stride", REFERENCE)
        shown = zip(self.texts("#rows td:nth-child(3)"), self.texts("#rows td:nth-child(5)"))
        times = [time for case, time in shown if case == "4 of 64 B, n=2^26"]
        self.assertGreater(len(times), 3)
        for time in times:
            self.assertIn(time, printed)

    def test_picking_cards_variants_and_a_measure_makes_a_link(self):
        stride = "#experiment-stride"
        self.open(6)
        self.assertEqual(len(self.texts(f"{stride} .label")), 4 * 6)
        for card in ("H100", "L4", "RTX 4070 Ti", "RTX 5090"):
            self.press("#cards", card)
        self.press(stride, "Variants")
        for variant in ("AoS, plain", "AoS, tuned", "SoA, tuned"):
            self.press(stride, variant)
        Select(self.one(f"{stride} [aria-label=Measure]")).select_by_visible_text("speed-up")
        self.assertCountEqual(self.texts(f"{stride} .label"), ["RTX 4070 Ti SUPER", "A100-SXM4-80GB"])
        picture = self.texts(f"{stride} svg text")
        self.assertIn("SoA, plain over AoS, plain", picture)
        link = self.one(f"{stride} a").get_attribute("hash")
        self.assertTrue(self.browser.current_url.endswith(link))
        self.open(6, link)
        self.assertEqual(self.texts(f"{stride} svg text"), picture)
        self.assertLess(abs(self.one(f"{stride} figure").rect["y"] - self.browser.execute_script("return scrollY")), 100)

    def test_a_link_that_makes_no_sense_opens_the_defaults(self):
        self.open(2, "#show=stride&view=length&measure=constructor")
        self.assertEqual(len(self.texts("#experiment-stride .label")), 8)

    def test_a_value_shows_by_pointer_and_by_keys(self):
        self.open(1, "#show=pair-sort")
        readout = self.one("[data-pair][data-experiment=sort] .readout")
        chart = self.one("[data-pair][data-experiment=sort] svg")
        ActionChains(self.browser).move_to_element(chart).perform()
        self.assertRegex(readout.text, r"speed-up [0-9.]+× \(95%: [0-9.]+× to [0-9.]+×\)")
        chart.send_keys(*[Keys.ARROW_LEFT] * 12, Keys.ARROW_RIGHT)
        self.assertRegex(readout.text, r"n=2\^14 .* slower against thrust::sort on a zip .*cache-sized")

    def test_a_chart_saves_as_svg_and_csv(self):
        self.open(2)
        picture = self.saved("#experiment-gather", "SVG", "gather.svg")
        self.assertNotIn("var(", picture)
        self.assertIn("RTX 4070 Ti", [node.text for node in ElementTree.fromstring(picture).iter()])
        rows = rows_of(self.saved("#experiment-gather", "CSV", "gather.csv"))
        self.assertEqual({row["variant"] for row in rows}, {"aos-plain", "soa-plain", "aos-tuned", "soa-tuned"})

    def test_the_rows_filter_and_sort(self):
        self.open(6)
        self.one("#rows input").send_keys("super stencil")
        self.assertEqual(set(self.texts("#rows td:last-child")), {"skipped: needs more memory"})
        self.open(6, "#show=all.rows&filter=gather&sort=GB/s")
        self.press("#rows", "GB/s")
        rates = [float(text) for text in self.texts("#rows td:nth-child(6)")]
        self.assertEqual(rates, sorted(rates, reverse=True))
        self.assertEqual(self.texts("#rows td")[0], "L4")

    def test_every_experiment_has_a_chart_and_its_source(self):
        self.open(1)
        experiments = {row["experiment"] for row in rows_of(REFERENCE.read_text(encoding="utf-8"))}
        for selector in ("#contents li", ".experiment .chart svg", ".experiment pre"):
            self.assertEqual(len(self.texts(selector)), len(experiments))
        self.assertIn("__global__ void rotate_soa_plain", self.texts("#experiment-rotate pre")[0])

    def test_every_view_draws_in_every_measure(self):
        self.open(6)
        broken = self.browser.execute_script("""
            const broken = [];
            const choose = (menu, option) => { menu.value = option.value; menu.dispatchEvent(new Event("change")); };
            history.replaceState = () => {};
            for (const figure of document.querySelectorAll("figure")) {
                const [views, measures] = figure.querySelectorAll("select");
                for (const view of views.options) for (const measure of measures.options) {
                    choose(views, view);
                    choose(measures, measure);
                    if (/NaN|Infinity|undefined/.test(figure.innerHTML)) broken.push(figure.querySelector("a").hash);
                }
            }
            return broken;""")
        self.assertEqual(broken, [])

    def test_a_label_full_of_markup_stays_text(self):
        rows = [row for row in rows_of(REFERENCE.read_text(encoding="utf-8")) if row["experiment"] == "rotate"]
        with open(self.folder / "markup.csv", "w", newline="", encoding="utf-8") as file:
            writer = csv.DictWriter(file, rows[0].keys())
            writer.writeheader()
            writer.writerows(dict(row, **dict.fromkeys(("device", "label", "experiment", "question", "headline"), MARKUP)) for row in rows)
        report("html", self.folder / "markup.csv", REFERENCE, "-o", self.folder / "markup.html")
        self.open("markup")
        self.assertEqual(self.texts("img"), [])
        self.assertIn(f"{MARKUP} ({MARKUP})", self.texts("#cards label"))
        self.assertIn(MARKUP, self.texts("#contents a"))
        self.assertEqual(rows_of(self.saved("#rows", "CSV", "rows.csv"))[0]["experiment"], "'" + MARKUP)

    def test_a_phone_does_not_scroll_sideways(self):
        self.open(12, width=390)
        self.assertEqual(self.browser.execute_script("return document.documentElement.scrollWidth"), 390)

    def test_without_scripts_it_has_the_ranking_and_the_answers(self):
        self.browser.execute_cdp_cmd("Emulation.setScriptExecutionDisabled", {"value": True})
        self.addCleanup(self.browser.execute_cdp_cmd, "Emulation.setScriptExecutionDisabled", {"value": False})
        self.open(2)
        self.assertEqual(self.browser.find_elements(By.TAG_NAME, "svg"), [])
        self.assertIn("RTX 4070 Ti", self.one(".winners").text)
        self.assertRegex(self.one("#pairs").text, r"on a zip wins up to n = 2\^1[468]")
        self.assertRegex(self.one("#experiment-stride").text, r"SoA [0-9]+× faster")


if __name__ == "__main__":
    unittest.main()
