// Reads out the point of a chart that the pointer is nearest to, or that the arrow keys have reached.
import { svg } from "./dom.js";
import { verdictText } from "./measures.js";

/** @typedef {import("./chart.js").Dot} Dot */

/**
 * @param {import("./data.js").Row} row
 * @param {import("./measures.js").Measure} measure
 * @returns {string}
 */
function readingOf(row, measure) {
    const { value, low, high } = measure.of(row) ?? { value: NaN, low: NaN, high: NaN };
    return [
        `${row.run.brief} · ${row.variant.words} · ${row.inCase.words}`,
        `${measure.words} ${measure.text(value)} (95%: ${measure.text(low)} to ${measure.text(high)})`,
        verdictText(row),
        row.remark,
    ]
        .filter(Boolean)
        .join(" · ");
}

/**
 * @param {{picture: SVGSVGElement, lines: Dot[][]}} chart
 * @param {import("./measures.js").Measure} measure
 * @param {HTMLElement} readout
 */
export function addCursor({ picture, lines }, measure, readout) {
    const ring = svg("circle", { class: "cursor", r: 0, fill: "none", stroke: "var(--ink)", "stroke-width": 2 });
    picture.append(ring);
    picture.setAttribute("tabindex", "0");
    let current = lines[0][lines[0].length - 1];

    /** @param {Dot} dot */
    function moveTo(dot) {
        current = dot;
        ring.setAttribute("cx", String(dot.x));
        ring.setAttribute("cy", String(dot.y));
        ring.setAttribute("r", "7");
        readout.textContent = readingOf(dot.row, measure);
    }

    /** @param {PointerEvent} event */
    function follow(event) {
        const box = picture.getBoundingClientRect();
        const distance = (/** @type {Dot} */ dot) =>
            Math.hypot(box.left + dot.x - event.clientX, box.top + dot.y - event.clientY);
        moveTo(lines.flat().reduce((best, dot) => (distance(dot) < distance(best) ? dot : best)));
    }

    /** @param {KeyboardEvent} event */
    function step(event) {
        const along = Number(event.key === "ArrowRight") - Number(event.key === "ArrowLeft");
        const across = Number(event.key === "ArrowDown") - Number(event.key === "ArrowUp");
        if (along === 0 && across === 0) {
            return;
        }
        event.preventDefault();
        const from = lines.findIndex((line) => line.includes(current));
        const line = lines[(from + across + lines.length) % lines.length];
        const place = lines[from].indexOf(current) + along;
        moveTo(line[Math.max(0, Math.min(place, line.length - 1))]);
    }

    picture.addEventListener("pointermove", follow);
    picture.addEventListener("pointerdown", follow);
    picture.addEventListener("focus", () => moveTo(current));
    picture.addEventListener("keydown", step);
}
