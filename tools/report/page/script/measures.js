// What a chart can show of a row, and how its numbers read. They round as the command line's do.

/** @typedef {import("./data.js").Row} Row */
/** @typedef {import("./data.js").Interval} Interval */
/**
 * @typedef {object} Measure
 * @property {string} words
 * @property {boolean} isLogarithmic
 * @property {number | null} reference The chart has a line at this value.
 * @property {(row: Row) => Interval | null} of
 * @property {(value: number) => string} text
 */

/**
 * @param {number} value
 * @returns {string}
 */
export function numberText(value) {
    if (value >= 9.995) {
        return value.toFixed(value >= 99.95 ? 0 : 1);
    }
    return value.toFixed(value >= 0.1 ? 2 : 3);
}

/**
 * @param {number} n
 * @returns {string}
 */
export function sizeText(n) {
    const power = Math.log2(n);
    return n >= 1024 && Number.isInteger(power) ? `2^${power}` : String(n);
}

/**
 * A rate's interval is that of its time, turned over.
 * @param {number | null} value
 * @param {Interval | null} time
 * @returns {Interval | null}
 */
function perTime(value, time) {
    if (value === null || time === null) {
        return null;
    }
    return { value, low: (value * time.value) / time.high, high: (value * time.value) / time.low };
}

/** @type {Record<string, Measure>} */
export const measures = {
    time: {
        words: "time",
        isLogarithmic: true,
        reference: null,
        of: (row) => row.time,
        text: (ms) => (ms < 0.9995 ? `${numberText(ms * 1000)} µs` : `${numberText(ms)} ms`),
    },
    rate: {
        words: "GB/s",
        isLogarithmic: false,
        reference: null,
        of: (row) => perTime(row.rate, row.time),
        text: numberText,
    },
    share: {
        words: "share of a copy",
        isLogarithmic: false,
        reference: 1,
        of: (row) => perTime(row.share, row.time),
        text: numberText,
    },
    speedup: {
        words: "speed-up",
        isLogarithmic: true,
        reference: 1,
        of: (row) => row.speedup,
        text: (factor) => `${numberText(factor)}×`,
    },
};

/**
 * @param {Row} row
 * @returns {string}
 */
export function verdictText(row) {
    return row.speedup ? `${row.speedup.verdict} against ${row.speedup.over.words}` : "";
}
