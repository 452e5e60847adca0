// All rows, as a table that filters and sorts.
import { button, html } from "./dom.js";
import { linkTo, showLink } from "./link.js";
import { measures, verdictText } from "./measures.js";
import { saveRows } from "./save.js";

/** @typedef {import("./data.js").Row} Row */
/** @typedef {{words: string, text: (row: Row) => string, key: (row: Row) => string | number | undefined}} Column */

const rowsAtATime = 50;

/**
 * @param {string} words
 * @param {(row: Row) => string} text
 * @returns {Column}
 */
function textColumn(words, text) {
    return { words, text, key: text };
}

/** @type {Column[]} */
const tableColumns = [
    textColumn("card", (row) => row.run.brief),
    textColumn("experiment", (row) => row.inCase.experiment),
    { words: "case", text: (row) => row.inCase.words, key: (row) => row.inCase.n },
    textColumn("variant", (row) => row.variant.name),
    ...Object.values(measures).map((measure) => ({
        words: measure.words,
        text: (/** @type {Row} */ row) => {
            const found = measure.of(row);
            return found ? measure.text(found.value) : "";
        },
        key: (/** @type {Row} */ row) => measure.of(row)?.value,
    })),
    textColumn("verdict", verdictText),
    textColumn("remark", (row) => row.remark),
];

/**
 * @param {Row} row
 * @returns {string}
 */
function searchedText(row) {
    const { run, inCase, variant, remark, speedup } = row;
    return [run.brief, inCase.experiment, inCase.words, variant.name, speedup?.verdict, remark].join(" ").toLowerCase();
}

export class RowTable {
    /**
     * @param {HTMLElement} section
     * @param {import("./link.js").Cards} cards
     */
    constructor(section, cards) {
        // A chart has its experiment's name, which has no dot.
        this.name = "all.rows";
        this.element = section;
        this.cards = cards;
        /** @type {Column | undefined} */
        this.sorted = undefined;
        this.isFalling = false;
        this.limit = rowsAtATime;
        this.filter = html("input", { type: "search", "aria-label": "Filter", placeholder: "gather soa 2^24" });
        this.filter.addEventListener("input", () => this.change());
        this.link = html("a", {}, "Link");
        this.count = html("span", { "aria-live": "polite" });
        this.headings = tableColumns.map((column) =>
            html("th", { scope: "col" }, button(column.words, () => this.sortBy(column))),
        );
        this.body = html("tbody");
        this.more = button("More rows", () => {
            this.limit *= 2;
            this.draw();
        });
        const saveCsv = button("CSV", () => saveRows("rows", this.matchingRows()));
        const table = html("table", {}, html("thead", {}, html("tr", {}, ...this.headings)), this.body);
        section.append(
            html("div", { class: "controls" }, this.filter, this.link, saveCsv, this.count),
            html("div", { class: "scrolls", tabindex: 0 }, table),
            this.more,
        );
    }

    /** @param {URLSearchParams} settings */
    open(settings) {
        this.filter.value = settings.get("filter") ?? "";
        this.sorted = tableColumns.find((column) => column.words === settings.get("sort"));
        this.isFalling = settings.get("order") === "falling";
        this.draw();
    }

    /** @param {Column} column */
    sortBy(column) {
        this.isFalling = column === this.sorted && !this.isFalling;
        this.sorted = column;
        this.change();
    }

    change() {
        this.limit = rowsAtATime;
        this.draw();
        showLink(this.link.hash);
    }

    /** @returns {Row[]} Those that lack the sorted value come last, in either order. */
    matchingRows() {
        const words = this.filter.value.toLowerCase().split(" ").filter(Boolean);
        const rows = this.cards.all
            .filter((run) => this.cards.picked.has(run))
            .flatMap((run) => run.rows)
            .filter((row) => words.every((word) => searchedText(row).includes(word)));
        const keyOf = this.sorted?.key;
        if (!keyOf) {
            return rows;
        }
        const direction = this.isFalling ? -1 : 1;
        return rows.sort((first, second) => {
            const a = keyOf(first);
            const b = keyOf(second);
            if (a === undefined || b === undefined) {
                return Number(a === undefined) - Number(b === undefined);
            }
            return direction * (Number(a > b) - Number(a < b));
        });
    }

    draw() {
        const sort = this.sorted ? [this.sorted.words] : [];
        const order = this.isFalling ? ["falling"] : [];
        this.link.href = linkTo(this.cards, { show: [this.name], filter: [this.filter.value], sort, order });
        const rows = this.matchingRows();
        const shown = rows.slice(0, this.limit);
        this.count.textContent = `${shown.length} of ${rows.length} rows`;
        this.more.hidden = shown.length === rows.length;
        const direction = this.isFalling ? "descending" : "ascending";
        tableColumns.forEach((column, i) => {
            this.headings[i].setAttribute("aria-sort", column === this.sorted ? direction : "none");
        });
        const lines = shown.map((row) => html("tr", {}, ...tableColumns.map((column) => html("td", {}, column.text(row)))));
        this.body.replaceChildren(...lines);
    }
}
