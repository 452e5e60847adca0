// One experiment's chart, with the controls that choose its view, measure and variants.
import { drawChart } from "./chart.js";
import { addCursor } from "./cursor.js";
import { button, checkbox, html, menu } from "./dom.js";
import { linkTo, showLink } from "./link.js";
import { measures } from "./measures.js";
import { saveChart, saveRows } from "./save.js";

/** @typedef {import("./data.js").View} View */
/** @typedef {import("./link.js").Cards} Cards */

/**
 * @param {View} view
 * @returns {import("./data.js").Variant[]}
 */
function variantsIn(view) {
    const byName = new Map(view.points.map(({ row }) => [row.variant.name, row.variant]));
    const opening = view.variants.flatMap((name) => byName.get(name) ?? []);
    return [...new Set([...opening, ...byName.values()])];
}

/**
 * A line is a card, and each variant has a panel. One card's variants share a panel, unless each has its own baseline.
 * @param {View} view
 * @param {Set<string>} chosen
 * @param {import("./measures.js").Measure} measure
 * @param {Cards} cards
 * @returns {import("./chart.js").Panel[]}
 */
function panelsOf(view, chosen, measure, cards) {
    const runs = cards.all.filter((run) => cards.picked.has(run));
    const panels = variantsIn(view).map((variant, style) => {
        const points = view.points.filter(({ row }) => row.variant.name === variant.name && chosen.has(variant.name));
        const over = measure === measures.speedup && points.find(({ row }) => row.speedup)?.row.speedup?.over;
        const title = over ? `${variant.words} over ${over.words}` : variant.words;
        const lines = runs.map((run) => ({
            label: run.brief,
            style: run.number,
            points: points.filter(({ row }) => row.run === run),
        }));
        return { title, style, lines: lines.filter((line) => line.points.some(({ row }) => measure.of(row)?.value)) };
    });
    const filled = panels.filter((panel) => panel.lines.length > 0);
    if (runs.length > 1 || filled.length <= 1 || measure === measures.speedup) {
        return filled;
    }
    const lines = filled.map((panel) => ({ label: panel.title, style: panel.style, points: panel.lines[0].points }));
    return [{ title: runs[0].brief, lines }];
}

export class Explorer {
    /**
     * @param {HTMLElement} figure
     * @param {View[]} views These are the experiment's.
     * @param {Cards} cards
     */
    constructor(figure, views, cards) {
        this.isPair = "pair" in figure.dataset;
        this.name = `${this.isPair ? "pair-" : ""}${views[0].experiment}`;
        this.element = figure;
        this.views = views;
        this.cards = cards;
        this.view = views[0];
        this.measure = "time";
        this.width = 0;
        /** @type {Set<string>} */
        this.chosen = new Set();
        const viewWords = (/** @type {View} */ view) => [view.title, `by ${view.axis}`].filter(Boolean).join(", ");
        this.viewMenu = menu("Cases", views.map((view, i) => [String(i), viewWords(view)]), (value) => {
            this.open(new URLSearchParams({ view: value, measure: this.measure }));
            showLink(this.link.hash);
        });
        this.viewMenu.hidden = views.length === 1 || this.isPair;
        const measureChoices = Object.entries(measures).map(
            ([name, { words }]) => /** @type {[string, string]} */ ([name, words]),
        );
        this.measureMenu = menu("Measure", measureChoices, (value) => {
            this.measure = value;
            this.change();
        });
        this.boxes = html("fieldset");
        this.holder = html("div", { class: "chart" });
        this.readout = html("p", { class: "readout", "aria-live": "polite" });
        this.link = html("a", {}, "Link");
        const saveSvg = button("SVG", () => this.savePicture());
        const saveCsv = button("CSV", () => saveRows(this.name, this.shownRows()));
        const variants = html("details", {}, html("summary", {}, "Variants"), this.boxes);
        const controls = [this.viewMenu, this.measureMenu, this.link, saveSvg, saveCsv, variants];
        figure.append(html("div", { class: "controls" }, ...controls), this.holder, this.readout);
    }

    /** @param {URLSearchParams} settings What they leave out gets its default. */
    open(settings) {
        this.view = this.views[Number(settings.get("view"))] ?? this.views[0];
        const all = variantsIn(this.view);
        const firstFew = all.slice(0, 4).map(({ name }) => name);
        const hasFew = all.length === firstFew.length && !this.view.opensWithSpeedup;
        const usual = hasFew || this.view.variants.length === 0 ? firstFew : this.view.variants;
        this.chosen = new Set(settings.has("variant") ? settings.getAll("variant") : usual);
        const hasRates = this.view.points.every(({ row }) => row.rate !== null || row.time === null);
        const usualMeasure = hasRates ? "rate" : "time";
        const asked = settings.get("measure") ?? (this.view.opensWithSpeedup ? "speedup" : usualMeasure);
        this.measure = Object.keys(measures).includes(asked) ? asked : usualMeasure;
        this.viewMenu.value = String(this.views.indexOf(this.view));
        this.measureMenu.value = this.measure;
        const boxes = all.map(({ name, words }) =>
            checkbox([words], this.chosen.has(name), (isChecked) => {
                this.chosen[isChecked ? "add" : "delete"](name);
                this.change();
            }),
        );
        this.boxes.replaceChildren(...boxes);
        this.draw();
    }

    change() {
        this.draw();
        showLink(this.link.hash);
    }

    /** @returns {import("./data.js").Row[]} */
    shownRows() {
        const rows = this.view.points.map(({ row }) => row);
        return rows.filter((row) => this.cards.picked.has(row.run) && this.chosen.has(row.variant.name));
    }

    savePicture() {
        const picture = this.holder.querySelector("svg");
        if (picture) {
            saveChart(this.name, picture);
        }
    }

    draw() {
        const { view, cards } = this;
        const settings = { view: [this.viewMenu.value], measure: [this.measure], variant: [...this.chosen] };
        this.link.href = linkTo(cards, { show: [this.name], ...settings });
        const measure = measures[this.measure];
        const panels = panelsOf(view, this.chosen, measure, cards);
        const lacking = this.shownRows().filter((row) => row.time === null);
        const gaps = lacking.length > 0 ? ` ${lacking.length} rows have no time; the first is ${lacking[0].remark}` : "";
        if (panels.length === 0) {
            this.holder.replaceChildren();
            this.readout.textContent = `The cards and variants that are picked have no ${measure.words} here.${gaps}`;
            return;
        }
        const caption = [`${view.experiment}: ${measure.words}`, view.title].filter(Boolean).join(", ");
        const chart = drawChart({ caption, axis: view.axis, measure, panels }, this.width);
        chart.picture.setAttribute("role", "img");
        chart.picture.setAttribute("aria-label", `${caption}, by ${view.axis}`);
        addCursor(chart, measure, this.readout);
        this.holder.replaceChildren(chart.picture);
        this.readout.textContent = `Hover, tap or use the arrow keys for a value.${gaps}`;
    }
}
