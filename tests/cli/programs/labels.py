"""Checks each time and ratio that the reports show against the row that its label names.

labels.py REPORT FIRST.csv SECOND.csv

It reads the CSVs by itself, and shares no code with the reports.
"""
import csv
import re
import subprocess
import sys
import tempfile
from pathlib import Path

program, *paths = sys.argv[1:]
runs = [list(csv.DictReader(Path(path).read_text(encoding="utf-8").splitlines())) for path in paths]
LAYOUTS = {"aos": "AoS", "soa": "SoA", "aosoa": "AoSoA", "aos-padded": "alignas(16) AoS", "split": "hot/cold split"}
checked = {}


def name_of(row):
    return row["experiment"], row["workload"], row["variant"]


# A file of 1.2 has no roles, so the first run's count for both.
CONTROLS = {name_of(row) for row in runs[0] if row["role"] == "control"}


def report(*arguments):
    return subprocess.run([program, *arguments], check=True, capture_output=True, text=True).stdout


def tables(markdown):
    """Gives each table's lines, by its first heading."""
    found = {}
    for block in markdown.replace("\\", "").split("\n\n"):
        lines = [[cell.strip() for cell in line.split("|")[1:-1]] for line in block.splitlines() if line[:1] == "|"]
        if lines:
            found[lines[0][0]] = lines[2:]
    return found


def expect(where, shown, value):
    digits = re.search(r"\d+\.?(\d*)", shown)
    unit = 1e-3 if "µs" in shown else 1
    assert abs(float(digits[0]) - value / unit) <= 0.5001 * 10 ** -len(digits[1]), f"{where}: {shown} for {value}"
    checked[where.split(":")[0]] = checked.get(where.split(":")[0], 0) + 1


def ms(row):
    return float(row["median_ms"])


def title(row):
    library = {"thrust": "Thrust", "cub": "CUB"}.get(row["api"]) if row["tuning"] == "library" else None
    tile = f" of {row['tile']}" if row["layout"] == "aosoa" and row["tile"] != "32" else ""
    return row["title"] or f"{LAYOUTS[row['layout']]}{tile}, {library or row['tuning']}"


def shape_of(row):
    return name_of(row), row["record_bytes"], row["touched_bytes"], row["offset_bytes"]


def case(run, headline):
    """A run of another release may lack the headline, and still have its rows."""
    shapes = {shape_of(row) for row in runs[0] if row["headline"] == headline}
    rows = [row for row in run if row["headline"] == headline] or [row for row in run if shape_of(row) in shapes]
    largest = max(int(row["n"]) for row in rows)
    return [row for row in rows if int(row["n"]) == largest]


FIRST_TITLES = {name_of(row): title(row) for row in runs[0]}


def has_title(row, words):
    """Beside the first run, a variant has the title that it has there."""
    return words in (title(row), FIRST_TITLES.get(name_of(row)))


def named(rows, words):
    return [row for row in rows if has_title(row, words)][-1]


def fastest(rows, layout, tuning):
    rows = [row for row in rows if (row["layout"], row["tuning"]) == (layout, tuning)]
    return min([row for row in rows if not row["via"]] or rows, key=ms)


def structs_and_columns(rows, layout, tuning):
    """A plain kernel meets the one that differs from it in layout alone."""
    columns = fastest(rows, "soa", tuning)
    twins = [row for row in rows if tuning == "plain" and f"{row['variant']}:layout" in columns["baselines"].split()]
    return fastest([row for row in twins if row["layout"] == layout] or rows, layout, tuning), columns


def verdict_of(structs, columns):
    """The rule for a tie is that of docs/method.md."""
    lead = ms(structs) / ms(columns)
    least = float(structs["low_ms"]) / float(columns["high_ms"])
    most = float(structs["high_ms"]) / float(columns["low_ms"])
    if lead >= 1.03 and least > 1:
        return "SoA"
    if lead <= 1 / 1.03 and most < 1:
        return "AoS"
    return "same speed" if least >= 1 / 1.1 and most <= 1.1 else "too noisy to tell"


def best_subject(rows):
    return min((row for row in rows if name_of(row) not in CONTROLS and row["timing"] == "device"), key=ms)


def check_summary(run, path):
    found = tables(report("summary", path, "--format", "markdown"))
    sides = (("aos", "plain"), ("aos-padded", "plain"), ("aos", "tuned"))
    for headline, *cells in found["Which layout is faster when a kernel..."]:
        for cell, (layout, tuning) in zip(cells, sides):
            if cell != "-":
                structs, columns = structs_and_columns(case(run, headline), layout, tuning)
                verdict = verdict_of(structs, columns)
                assert cell.startswith(verdict), f"{headline}: {cell} for {verdict}"
                if verdict in ("SoA", "AoS"):
                    lead = ms(structs) / ms(columns)
                    expect(f"layouts: {headline}", cell, max(lead, 1 / lead))
    for label, faster, factor, slower in found["Other experiments"]:
        headline = next(row["headline"] for row in run if row["experiment"] == label.split(",")[0] and row["headline"])
        rows = case(run, headline)
        assert label.split(", ")[-1] in (rows[0]["experiment"], rows[0]["workload"])
        if "×" in factor:
            expect(f"others: {label}", factor, ms(named(rows, slower)) / ms(named(rows, faster)))


def check_comparison():
    for headline, speed in tables(report("compare", *paths, "--format", "markdown"))["Speed over H100 when a kernel..."]:
        first, second = (ms(best_subject(case(run, headline))) for run in runs)
        expect(f"speeds: {headline}", speed, first / second)
    for heading, lines in tables(report("table", *paths, "--format", "markdown")).items():
        for words, *cells in lines:
            for run, time in zip(runs, cells[::2]):
                if re.match(r"\d", time):
                    expect(f"times: {heading}", time, ms(named(case(run, heading.rsplit(", n = ")[0]), words)))


def settings(script):
    text = re.sub(r"\\(0[0-7]{3})", lambda code: chr(int(code[1], 8)), script.read_text(encoding="utf-8"))
    return {name: value.strip('"') for name, value in re.findall(r'^(\w+) = ("[^"]*"|\S+)', text, re.M)}


def check_bars(script):
    texts = " ".join(" ".join(text.split()) for name, text in settings(script).items() if name.startswith("text_"))
    for headline in {row["headline"] for row in runs[0]} - {""}:
        shown = re.search(re.escape(headline) + r" \((.*?)\) H100: (\S+ .s) H200: (\S+ .s), (\S+)×", texts)
        if shown:
            first, second = (best_subject(case(run, headline)) for run in runs)
            assert shown[1] == title(first), f"{headline}: {shown[1]}"
            for text, value in zip(shown.groups()[1:], (ms(first), ms(second), ms(first) / ms(second))):
                expect(f"bars: {headline}", text, value)


def places_of(row):
    return row["n"], row["record_bytes"], row["touched_bytes"], row["workload"].split("=")[-1]


def check_lines(script):
    given = settings(script)
    blocks = script.with_suffix(".dat").read_text(encoding="utf-8").split("\n\n\n")
    for panel in range(1, 1 + sum(bool(re.fullmatch(r"panel_\d+", name)) for name in given)):
        words, measure = given[f"panel_{panel}"].rsplit(": ", 1)
        for line in range(int(given[f"first_{panel}"]), int(given[f"last_{panel}"]) + 1):
            run = runs[("H100", "H200").index(given[f"line_{line}"])]
            rows = [row for row in run if row["experiment"] == given["subheading"].split(":")[0]]
            for place, value, *_ in map(str.split, blocks[line - 1].strip().splitlines()):
                there = [row for row in rows if place in places_of(row)]
                if measure == "speed-up":
                    variant, baseline = words.split(" over ")
                    values = [ms(named(there, baseline)) / ms(named(there, variant))]
                else:
                    values = [float(row["median_ms" if measure == "time" else "gb_per_s"]) for row in there if has_title(row, words)]
                assert any(abs(float(value) / own - 1) < 1e-4 for own in values), f"{script.name}: {words} at {place}"
                checked["lines"] = checked.get("lines", 0) + 1


for one_run, one_path in zip(runs, paths):
    check_summary(one_run, one_path)
check_comparison()
with tempfile.TemporaryDirectory() as folder:
    report("plot", *paths, "-o", folder)
    check_bars(Path(folder) / "gpus.gp")
    for figure in Path(folder).glob("*.gp"):
        if "panel_1" in settings(figure):
            check_lines(figure)
print(checked)
assert len(checked) == 6 and min(checked.values()) >= 15
