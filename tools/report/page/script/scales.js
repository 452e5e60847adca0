// Turns values into pixels, and chooses the values that an axis names.

/** @typedef {{at: (value: number) => number, ticks: number[]}} Scale */

// A logarithmic axis names these in each decade, if it spans fewer decades than `below`.
const tickFactors = [
    { below: 0.4, factors: [1, 1.25, 1.5, 2, 2.5, 3, 4, 5, 6, 8] },
    { below: 0.8, factors: [1, 1.5, 2, 3, 5, 7] },
    { below: 2.5, factors: [1, 2, 5] },
];

/**
 * @param {number} most
 * @param {number} start
 * @param {number} end
 * @returns {Scale}
 */
export function linearScale(most, start, end) {
    const decade = 10 ** Math.floor(Math.log10(most / 5));
    const step = decade * ([1, 2, 5].find((factor) => most / (decade * factor) <= 5) ?? 10);
    const top = most * 1.04;
    return {
        at: (value) => start + ((end - start) * value) / top,
        ticks: Array.from({ length: Math.floor(top / step) + 1 }, (_, i) => i * step),
    };
}

/**
 * It spans a factor of two at least, so that noise does not look like a finding.
 * @param {number} least
 * @param {number} most
 * @param {number} start
 * @param {number} end
 * @returns {Scale}
 */
export function logScale(least, most, start, end) {
    const margin = Math.max(Math.sqrt((2 * least) / most), (most / least) ** 0.04);
    const bottom = least / margin;
    const top = most * margin;
    const decades = Math.log10(top / bottom);
    const { factors } = tickFactors.find((choice) => decades < choice.below) ?? { factors: [1] };
    const ticks = [];
    for (let power = Math.floor(Math.log10(bottom)); 10 ** power <= top; power++) {
        ticks.push(...factors.map((factor) => factor * 10 ** power).filter((tick) => tick >= bottom && tick <= top));
    }
    return { at: (value) => start + ((end - start) * Math.log10(value / bottom)) / decades, ticks };
}

/**
 * Settings mostly double from one to the next. A setting of 0 stands one doubling before the first.
 * @param {number[]} places They are distinct, and rise.
 * @param {number} start
 * @param {number} end
 * @returns {Scale}
 */
export function placeScale(places, start, end) {
    const zero = (places.find((place) => place > 0) ?? 1) / 2;
    const power = (/** @type {number} */ place) => Math.log2(place || zero);
    const first = power(places[0]);
    const span = power(places[places.length - 1]) - first;
    const at = (/** @type {number} */ place) => start + (end - start) * (span ? (power(place) - first) / span : 0.9);
    const roomOfATick = 40;
    /** @type {number[]} */
    const ticks = [];
    for (const place of [...places].reverse()) {
        if (ticks.length === 0 || at(ticks[0]) - at(place) >= roomOfATick) {
            ticks.unshift(place);
        }
    }
    return { at, ticks };
}

/**
 * Moves rising positions apart until no two are closer than `gap`, and none is past `end`.
 * @param {number[]} wanted
 * @param {number} gap
 * @param {number} end
 * @returns {number[]}
 */
export function spreadOut(wanted, gap, end) {
    const spread = [...wanted];
    for (let i = 1; i < spread.length; i++) {
        spread[i] = Math.max(spread[i], spread[i - 1] + gap);
    }
    for (let i = spread.length - 1; i >= 0; i--) {
        spread[i] = Math.min(spread[i], i + 1 < spread.length ? spread[i + 1] - gap : end);
    }
    return spread;
}
