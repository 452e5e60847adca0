// Saves a chart or rows as a file.
import { html } from "./dom.js";

/**
 * @param {string} name
 * @param {string} type
 * @param {string} text
 */
function download(name, type, text) {
    const address = URL.createObjectURL(new Blob([text], { type }));
    html("a", { href: address, download: name }).click();
    URL.revokeObjectURL(address);
}

/**
 * An apostrophe keeps a spreadsheet from running a label as a formula.
 * @param {string | number | null | undefined} cell
 * @returns {string}
 */
function csvCell(cell) {
    if (typeof cell !== "string") {
        return String(cell ?? "");
    }
    const text = /^[=+\-@']/.test(cell) ? `'${cell}` : cell;
    return /[,;"\t\r\n]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text;
}

const savedColumns =
    "run,experiment,workload,record_bytes,touched_bytes,offset_bytes,n,cache,variant," +
    "median_ms,low_ms,high_ms,gb_per_s,share_of_copy,baseline,speedup,speedup_low,speedup_high,verdict,remark";

/**
 * @param {string} name
 * @param {import("./data.js").Row[]} rows
 */
export function saveRows(name, rows) {
    const lines = rows.map(({ run, inCase, variant, time, rate, share, speedup, remark }) =>
        [
            ...[run.name, inCase.experiment, ...inCase.key, variant.name],
            ...[time?.value, time?.low, time?.high, rate, share],
            ...[speedup?.over.name, speedup?.value, speedup?.low, speedup?.high, speedup?.verdict, remark],
        ]
            .map(csvCell)
            .join(","),
    );
    download(`${name}.csv`, "text/csv", `${[savedColumns, ...lines].join("\n")}\n`);
}

/**
 * The file has no style sheet, so it gets the colours that the page has now.
 * @param {string} name
 * @param {SVGSVGElement} chart
 */
export function saveChart(name, chart) {
    const style = getComputedStyle(chart);
    const copy = /** @type {SVGSVGElement} */ (chart.cloneNode(true));
    copy.querySelector(".cursor")?.remove();
    for (const node of [copy, ...copy.querySelectorAll("*")]) {
        for (const attribute of ["fill", "stroke"]) {
            const variable = /^var\((.*)\)$/.exec(node.getAttribute(attribute) ?? "");
            if (variable) {
                node.setAttribute(attribute, style.getPropertyValue(variable[1]).trim());
            }
        }
    }
    download(`${name}.svg`, "image/svg+xml", new XMLSerializer().serializeToString(copy));
}
