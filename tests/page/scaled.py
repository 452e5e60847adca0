"""Makes test data, which is never a result: copies of a run as if from other cards.

scaled.py RUN.csv COUNT FOLDER
"""
import csv
import sys
from pathlib import Path

NAMES = [
    "GeForce RTX 4070 Ti", "GeForce RTX 4070 Ti SUPER", "A100-SXM4-80GB", "L4", "GeForce RTX 5090", "Tesla T4",
    "RTX PRO 6000 Blackwell Server Edition", "B200", "L40S", "GeForce GTX 1650", "A10G",
]


def scale_times(row, factor):
    for name in ("median_ms", "low_ms", "high_ms"):
        row[name] = row[name] and f"{float(row[name]) * factor:.6g}"


def copy_of(rows, number):
    """Every third card is small: it has a small cache, no room for large cases, and a quarter of the sizes."""
    is_small = number % 3 == 2
    for original in rows:
        row = dict(original, run_id=f"r{number:012}", device="NVIDIA " + NAMES[number - 1], card=f"GPU-{number:08}")
        factor = 0.5 + 0.4 * (number * 5 % 7)
        row["copy_gb_per_s"] = f"{float(row['copy_gb_per_s']) / factor:.6g}"
        if row["experiment"] in ("gather", "scatter") and number == 4:
            factor /= 20
        if row["experiment"].startswith("sort") and number == 1:
            factor /= 20
        scale_times(row, factor)
        row["gb_per_s"] = row["gb_per_s"] and f"{float(row['gb_per_s']) / factor:.6g}"
        if is_small:
            row["l2_bytes"] = str(int(row["l2_bytes"]) // 4)
        if is_small and row["experiment"] not in ("cache", "banks"):
            row["n"] = str(int(row["n"]) // 4)
            scale_times(row, 1 / 4)
        if is_small and row["experiment"] == "stencil":
            row.update(status="skipped", note="needs more memory", median_ms="", low_ms="", high_ms="", gb_per_s="")
        yield row


def write_copies(source, count, folder):
    with open(source, newline="", encoding="utf-8") as file:
        rows = list(csv.DictReader(file))
    paths = [Path(source)]
    for number in range(1, count):
        paths.append(Path(folder) / f"card-{number:02}.csv")
        with open(paths[-1], "w", newline="", encoding="utf-8") as file:
            writer = csv.DictWriter(file, rows[0].keys(), lineterminator="\n")
            writer.writeheader()
            writer.writerows(copy_of(rows, number))
    return paths


if __name__ == "__main__":
    write_copies(sys.argv[1], int(sys.argv[2]), sys.argv[3])
