// Numbers as a journal would print them, and a few summaries of them. null stands for no value.

const NO_VALUE = "–";

const withMinus = (text) => text.replaceAll("-", "−");
const formatter = (options) => {
  const { format } = new Intl.NumberFormat("en-US", options);
  return (x) => (x === null ? NO_VALUE : withMinus(format(x || 0)));
};

export const superscript = (n) => [...String(n)].map((c) => (c === "-" ? "⁻" : "⁰¹²³⁴⁵⁶⁷⁸⁹"[c])).join("");
export const whole = formatter({ maximumFractionDigits: 0 });
export const exact = formatter({ maximumSignificantDigits: 10 });
const twoDigits = formatter({ minimumSignificantDigits: 2, maximumSignificantDigits: 2 });
const threeDigits = formatter({ minimumSignificantDigits: 3, maximumSignificantDigits: 3 });
export const withDecimals = (n) => (n > 6 ? decimal : formatter({ minimumFractionDigits: n, maximumFractionDigits: n }));
const twoDecimals = withDecimals(2);

function scientific(x) {
  const [mantissa, exponent] = x.toExponential(1).split("e");
  return `${withMinus(mantissa)}\u00a0×\u00a010${superscript(Number(exponent))}`;
}

// decimal has two significant digits however small the number, and no decimals from 10 up.
export function decimal(x) {
  const size = Math.abs(x);
  if (!x || (size >= 9.95 && size < 1e7)) return whole(x);
  return size < 0.001 || size >= 1e7 ? scientific(x) : twoDigits(x);
}

export const measure = (x) => (Math.abs(x) >= 99.95 || !x ? whole(x) : threeDigits(x));
export const logarithm = (x) => (Math.abs(x) >= 0.1 && Math.abs(x) < 100 ? twoDecimals(x) : decimal(x));
export const percent = (share) => `${decimal(100 * share)}%`;
export const probability = (p) => (p !== null && p < 1e-300 ? "<\u00a010⁻³⁰⁰" : decimal(p));

// times writes a ratio of 1 or more with the digits that tell it from 1.
export const times = (ratio) => (ratio < 1.2 && ratio > 1 ? ratio.toFixed(Math.min(1 - Math.floor(Math.log10(ratio - 1)), 4)) : decimal(ratio));

export const known = (values) => values.filter((x) => x !== null);
export const minimum = (values) => values.reduce((a, b) => Math.min(a, b), Infinity);
export const maximum = (values) => values.reduce((a, b) => Math.max(a, b), -Infinity);
export const mean = (values) => values.reduce((a, b) => a + b, 0) / values.length;

export function quantile(sorted, p) {
  const at = p * (sorted.length - 1);
  return sorted[Math.floor(at)] + (at % 1) * (sorted[Math.ceil(at)] - sorted[Math.floor(at)]);
}

// groupBy returns the items in lists that share a key, in the order in which the keys first occur.
export function groupBy(items, keyOf) {
  const groups = new Map();
  for (const item of items) {
    const key = keyOf(item);
    if (!groups.has(key)) groups.set(key, []);
    groups.get(key).push(item);
  }
  return [...groups.values()];
}
