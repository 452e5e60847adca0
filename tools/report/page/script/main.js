// Adds the charts, the table and the choice of cards to a page that already has its answers.
import { sampleOfLine } from "./chart.js";
import { unpack } from "./data.js";
import { byId, checkbox } from "./dom.js";
import { Explorer } from "./explorer.js";
import { linkTo, settingsInLink, showLink } from "./link.js";
import { RowTable } from "./table.js";

const pageData = unpack(byId("data").textContent ?? "");
const pageCards = { all: pageData.runs, picked: new Set(pageData.runs) };
const explorers = [...document.querySelectorAll("figure")].map((figure) => {
    const views = pageData.views.filter((view) => view.experiment === figure.dataset.experiment);
    return new Explorer(figure, views, pageCards);
});
/** @type {import("./link.js").Part[]} */
const parts = [...explorers, new RowTable(byId("rows"), pageCards)];

function showCards() {
    const boxes = pageCards.all.map((run) =>
        checkbox([sampleOfLine(run.number), run.brief], pageCards.picked.has(run), (isChecked) => {
            pageCards.picked[isChecked ? "add" : "delete"](run);
            parts.forEach((part) => part.draw());
            const others = settingsInLink();
            const kept = [...others.keys()].filter((name) => name !== "cards" && others.has("show"));
            showLink(linkTo(pageCards, Object.fromEntries(kept.map((name) => [name, others.getAll(name)]))));
        }),
    );
    const picker = byId("cards");
    picker.replaceChildren(picker.children[0], ...boxes);
    picker.hidden = boxes.length === 1;
}

/**
 * All widths are read before any chart is drawn, so that the browser lays the page out once.
 * @returns {Explorer[]} These have another width than before.
 */
function measureWidths() {
    return explorers.filter((explorer) => {
        const before = explorer.width;
        explorer.width = explorer.element.clientWidth;
        return explorer.width !== before;
    });
}

// A link to a heading sets nothing, and leaves the reader's choices as they are.
function followLink() {
    const settings = settingsInLink();
    if (!settings.has("show") && !settings.has("cards")) {
        return;
    }
    const numbers = settings.get("cards")?.split("-");
    pageCards.picked = new Set(pageCards.all.filter((run) => !numbers || numbers.includes(String(run.number))));
    showCards();
    const shown = parts.find((part) => part.name === settings.get("show"));
    parts.forEach((part) => (part === shown ? part.open(settings) : part.draw()));
    shown?.element.scrollIntoView();
}

measureWidths();
showCards();
parts.forEach((part) => part.open(new URLSearchParams()));
// The charts have moved the headings since the browser looked for this one.
document.querySelector(":target")?.scrollIntoView();
followLink();
window.addEventListener("hashchange", followLink);
window.addEventListener("resize", () => measureWidths().forEach((explorer) => explorer.draw()));
