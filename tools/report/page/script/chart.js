// Draws panels of lines on shared axes. Lines differ in colour, dashes and marks, and each has its name at its end.
import { svg } from "./dom.js";
import { sizeText } from "./measures.js";
import { linearScale, logScale, placeScale, spreadOut } from "./scales.js";

/** @typedef {{label: string, style: number, points: import("./data.js").View["points"]}} Line */
/** @typedef {{title: string, lines: Line[]}} Panel */
/** @typedef {{caption: string, axis: string, measure: import("./measures.js").Measure, panels: Panel[]}} Plot */
/** @typedef {{row: import("./data.js").Row, x: number, y: number}} Dot */
/** @typedef {{left: number, right: number, top: number, bottom: number, labelLength: number}} Frame */

const lineHeight = 14;
const letterWidth = 6.6;
const colourCount = 6;
const dashPatterns = ["none", "7 3", "2 3", "9 3 2 3", "4 5"];
const markShapes = [
    "m-3 0a3 3 0 1 0 6 0a3 3 0 1 0-6 0",
    "m-3-3h6v6h-6z",
    "m0-4l4 7h-8z",
    "m0-4l4 4l-4 4l-4-4z",
];

/**
 * @param {number} style
 * @param {{x: number, y: number}[][]} stretches The line has a gap between two of them.
 * @param {{x: number, y: number}[]} marks
 * @returns {SVGElement[]}
 */
function strokesOf(style, stretches, marks) {
    const colour = `var(--line-${style % colourCount})`;
    const position = (/** @type {{x: number, y: number}} */ { x, y }) => `${x.toFixed(1)} ${y.toFixed(1)}`;
    return [
        svg("path", {
            d: stretches.map((stretch) => (stretch.length ? `M${stretch.map(position).join("L")}` : "")).join(""),
            fill: "none",
            stroke: colour,
            "stroke-width": 1.6,
            "stroke-dasharray": dashPatterns[style % dashPatterns.length],
        }),
        svg("path", {
            d: marks.map((mark) => `M${position(mark)}${markShapes[style % markShapes.length]}`).join(""),
            fill: colour,
        }),
    ];
}

/**
 * @param {number} style
 * @returns {SVGSVGElement}
 */
export function sampleOfLine(style) {
    const ends = [0, 28].map((x) => ({ x, y: 5 }));
    return svg("svg", { width: 28, height: 10, "aria-hidden": "true" }, ...strokesOf(style, [ends], [{ x: 14, y: 5 }]));
}

/**
 * Names of cards differ at their ends, so the middle gives way.
 * @param {string} text
 * @param {number} length
 * @returns {string}
 */
function shortened(text, length) {
    const letters = [...text];
    const head = Math.floor((length - 1) / 2);
    return letters.length <= length ? text : [...letters.slice(0, head), "…", ...letters.slice(head + 1 - length)].join("");
}

/**
 * @param {Plot} plot
 * @param {Frame} frame
 * @returns {{across: import("./scales.js").Scale, up: import("./scales.js").Scale}}
 */
function scalesOf({ measure, panels }, frame) {
    const points = panels.flatMap((panel) => panel.lines.flatMap((line) => line.points));
    const places = [...new Set(points.map((point) => point.x))].sort((a, b) => a - b);
    const values = [...points.map((point) => measure.of(point.row)?.value ?? 0), measure.reference ?? 0].filter(Boolean);
    const most = Math.max(...values);
    return {
        across: placeScale(places, frame.left + 6, frame.right),
        up: measure.isLogarithmic
            ? logScale(Math.min(...values), most, frame.bottom, frame.top)
            : linearScale(most, frame.bottom, frame.top),
    };
}

/**
 * @param {Plot} plot
 * @param {Frame} frame
 * @param {ReturnType<typeof scalesOf>} scales
 * @returns {SVGElement}
 */
function axesOf({ measure, axis }, { left, right, bottom }, { across, up }) {
    const rule = (/** @type {number} */ value, /** @type {string} */ stroke) =>
        svg("path", { d: `M${left} ${up.at(value).toFixed(1)}H${right}`, stroke });
    const tickText = (/** @type {number} */ value) => measure.text(value).replace(/\.0+(?!\d)|(\.\d*[1-9])0+/, "$1");
    return svg(
        "g",
        { fill: "var(--quiet)", "text-anchor": "middle" },
        ...up.ticks.flatMap((tick) => [
            rule(tick, "var(--rule)"),
            svg("text", { x: left - 5, y: up.at(tick) + 4, "text-anchor": "end" }, tickText(tick)),
        ]),
        ...(measure.reference ? [rule(measure.reference, "var(--quiet)")] : []),
        ...across.ticks.map((tick) => svg("text", { x: across.at(tick), y: bottom + 16 }, sizeText(tick))),
        svg("text", { x: left, y: bottom + 32, "text-anchor": "start" }, axis),
    );
}

/**
 * @param {Plot} plot
 * @param {Panel} panel
 * @param {Frame} frame
 * @returns {{nodes: SVGElement[], lines: Dot[][]}}
 */
function drawPanel(plot, panel, frame) {
    const scales = scalesOf(plot, frame);
    /** @type {SVGElement[]} */
    const nodes = [axesOf(plot, frame, scales)];
    nodes.push(svg("text", { x: frame.left - 50, y: frame.top - 8, "font-weight": 600 }, panel.title));
    const drawn = panel.lines.map((line) => {
        /** @type {Dot[][]} */
        const stretches = [[]];
        for (const { row, x } of line.points) {
            const value = plot.measure.of(row)?.value;
            if (value) {
                stretches[stretches.length - 1].push({ row, x: scales.across.at(x), y: scales.up.at(value) });
            } else {
                stretches.push([]);
            }
        }
        const dots = stretches.flat();
        nodes.push(...strokesOf(line.style, stretches, dots));
        return { line, dots, end: dots[dots.length - 1] };
    });
    drawn.sort((a, b) => a.end.y - b.end.y);
    const heights = spreadOut(drawn.map(({ end }) => end.y), lineHeight, frame.bottom);
    drawn.forEach(({ line }, i) => {
        const key = [8, 30].map((offset) => ({ x: frame.right + offset, y: heights[i] }));
        nodes.push(...strokesOf(line.style, [key], [{ x: frame.right + 19, y: heights[i] }]));
        const label = shortened(line.label, frame.labelLength);
        nodes.push(svg("text", { class: "label", x: frame.right + 34, y: heights[i] + 4 }, label));
    });
    return { nodes, lines: drawn.map(({ dots }) => dots) };
}

/**
 * Every line has to have a value somewhere.
 * @param {Plot} plot
 * @param {number} width
 * @returns {{picture: SVGSVGElement, lines: Dot[][]}}
 */
export function drawChart(plot, width) {
    const columns = Math.max(1, Math.min(plot.panels.length, Math.floor(width / 370)));
    const panelWidth = width / columns;
    const lines = plot.panels.flatMap((panel) => panel.lines);
    const longestLabel = Math.max(...lines.map((line) => line.label.length));
    const labelLength = Math.min(longestLabel, Math.floor((panelWidth * 0.34) / letterWidth));
    const mostLines = Math.max(...plot.panels.map((panel) => panel.lines.length));
    const plotHeight = Math.max(plot.panels.length > 1 ? 130 : 220, mostLines * lineHeight);
    const panelHeight = plotHeight + 66;
    const captionHeight = 20;
    const height = captionHeight + Math.ceil(plot.panels.length / columns) * panelHeight;
    const panels = plot.panels.map((panel, i) => {
        const left = (i % columns) * panelWidth;
        const top = captionHeight + Math.floor(i / columns) * panelHeight + 24;
        const right = left + panelWidth - labelLength * letterWidth - 40;
        return drawPanel(plot, panel, { left: left + 50, right, top, bottom: top + plotHeight, labelLength });
    });
    const picture = svg(
        "svg",
        { width, height, fill: "var(--ink)", "font-family": "system-ui, sans-serif", "font-size": 12 },
        svg("rect", { width, height, fill: "var(--paper)" }),
        svg("text", { y: 13, fill: "var(--quiet)" }, shortened(plot.caption, Math.floor(width / 6))),
        ...panels.flatMap((panel) => panel.nodes),
    );
    return { picture, lines: panels.flatMap((panel) => panel.lines) };
}
