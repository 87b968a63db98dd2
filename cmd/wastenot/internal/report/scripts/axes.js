// An axis is {title, min, max, ticks: [{at, text}], place}, where place turns a value into a position on it.

import { exact, known, maximum, minimum, superscript, withDecimals } from "numbers";

// roundTicks returns about the given number of round values within a range.
export function roundTicks(min, max, count = 6) {
  const decade = 10 ** Math.floor(Math.log10((max - min) / count));
  const step = decade * [1, 2, 5, 10].find((m) => m * decade * count * 1.3 >= max - min);
  const first = Math.ceil(min / step - 1e-9);
  const write = withDecimals(Math.max(0, -Math.floor(Math.log10(step) + 1e-9)));
  return Array.from({ length: Math.floor(max / step + 1e-9) - first + 1 }, (_, k) => (first + k) * step).map((at) => ({ at, text: at ? write(at) : "0" }));
}

// linearAxis spans the values with a little room to spare, except at an end that is given.
export function linearAxis(title, values, ends = {}) {
  const present = known([...values, ends.min ?? null, ends.max ?? null]);
  const [least, most] = present.length ? [minimum(present), maximum(present)] : [0, 1];
  const spare = 0.05 * (most - least > 1e-9 * Math.abs(most) ? most - least : Math.abs(most) || 1);
  const { min = least - spare, max = most + spare } = ends;
  return { title, min, max, ticks: roundTicks(min, max), place: (x) => x };
}

// logAxis is logarithmic. Zeros, which such an axis has no room for, get a row of their own below it.
export function logAxis(title, values) {
  const logs = values.filter((x) => x > 0).map(Math.log10);
  const [least, most] = logs.length ? [minimum(logs), maximum(logs)] : [0, 1];
  const spare = Math.max(0.05 * (most - least), 0.03);
  const [from, max] = [least - spare, most + spare];
  let ticks = [];
  if (max - from < 0.9) {
    ticks = roundTicks(10 ** from, 10 ** max, 5).map(({ at, text }) => ({ at: Math.log10(at), text }));
  } else {
    const multiples = max - from < 2.5 ? [1, 2, 5] : [1];
    const asPowers = multiples.length === 1 && Math.max(-from, max) > 5;
    for (let e = Math.floor(from); e <= max; e++) {
      ticks.push(...multiples.map((m) => ({ at: e + Math.log10(m), text: asPowers ? `10${superscript(e)}` : exact(m * 10 ** e) })));
    }
    ticks = ticks.filter(({ at }) => at >= from && at <= max);
  }
  const zero = from - 0.1 * (max - from);
  const place = (x) => (x > 0 ? Math.max(Math.log10(x), zero) : zero);
  if (!values.includes(0)) return { title, min: from, max, ticks, place };
  return { title, min: zero - spare, max, ticks: [{ at: zero, text: "0" }, ...ticks], place };
}

// namedAxis has one slot for each name, at 0, 1, 2 and so on. Upright, it runs downwards.
export const namedAxis = (title, names) => ({ title, min: -0.5, max: names.length - 0.5, ticks: names.map((text, at) => ({ at, text })), named: true });
