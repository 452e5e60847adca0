// Unpacks the rows that data.c has written into the page. Every verdict comes from there.

/** @typedef {{value: number, low: number, high: number}} Interval */
/** @typedef {{name: string, words: string}} Variant */
/** @typedef {{number: number, name: string, brief: string, rows: Row[]}} Run */
/**
 * @typedef {object} Case
 * @property {string} experiment
 * @property {(string | number | null)[]} key The workload, the three byte counts, n and the cache.
 * @property {number} n
 * @property {string} words
 * @property {Row[]} rows These are of all runs.
 */
/**
 * @typedef {object} Row
 * @property {Run} run
 * @property {Case} inCase
 * @property {Variant} variant
 * @property {string} remark These are its flags, or why it has no time.
 * @property {Interval | null} time
 * @property {number | null} rate
 * @property {number | null} share
 * @property {(Interval & {over: Variant, verdict: string}) | null} speedup
 */
/**
 * A view is one curve through an experiment's cases.
 * @typedef {object} View
 * @property {string} experiment
 * @property {string} title
 * @property {string} axis
 * @property {string[]} variants It opens with these.
 * @property {boolean} opensWithSpeedup
 * @property {{row: Row, x: number}[]} points They rise along the axis.
 */
/**
 * @typedef {object} Packed
 * @property {[string, string, number, number, number, number, string, string][]} cases
 * @property {[string, string][]} variants
 * @property {string[]} texts
 * @property {{name: string, brief: string, rows: number[][]}[]} runs
 * @property {(Omit<View, "points"> & {points: [number, number, number][]})[]} views
 */

/**
 * @param {string} text
 * @returns {{runs: Run[], views: View[]}}
 */
export function unpack(text) {
    /** @type {Packed} */
    const packed = JSON.parse(text);
    const variants = packed.variants.map(([name, words]) => ({ name, words }));
    /** @type {Case[]} */
    const cases = packed.cases.map(([experiment, workload, record, touched, offset, n, cache, words]) => ({
        experiment,
        key: [workload, record, touched, offset, n, cache],
        n,
        words,
        rows: [],
    }));
    const runs = packed.runs.map(({ name, brief, rows }, number) => {
        /** @type {Run} */
        const run = { number, name, brief, rows: [] };
        for (const cells of rows) {
            const [inCase, variant, remark, median, fastest, slowest, rate, share] = cells;
            const [over, verdict, value, low, high] = cells.slice(8);
            const row = {
                run,
                inCase: cases[inCase],
                variant: variants[variant],
                remark: packed.texts[remark],
                time: median === null ? null : { value: median, low: fastest, high: slowest },
                rate,
                share,
                speedup: value ? { value, low, high, over: variants[over], verdict: packed.texts[verdict] } : null,
            };
            run.rows.push(row);
            row.inCase.rows.push(row);
        }
        return run;
    });
    const views = packed.views.map((view) => ({
        ...view,
        points: view.points.flatMap(([run, inCase, x]) =>
            cases[inCase].rows.filter((row) => row.run === runs[run]).map((row) => ({ row, x })),
        ),
    }));
    return { runs, views };
}
