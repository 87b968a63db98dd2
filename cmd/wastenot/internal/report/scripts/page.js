// The data that page.go describes. Large parts are unpacked when first needed.

import { $, once, unpack } from "dom";

export const page = await unpack("data").json();
for (const comparison of page.comparisons) comparison.answer = page.answers[comparison.answer];

// rowsOf resolves to the rows of a comparison, the clearest first.
export const rowsOf = once(async (k) => {
  const rows = await unpack(`rows-${k}`).json();
  const pooled = $(`cohorts-${k}`) && await unpack(`cohorts-${k}`).json();
  const cohortsOf = (index) => pooled && { ...pooled.rows[index], all: pooled.cohorts };
  return rows.map(([index, fold, low, high, shrunken, p, q, fromPrevalence, wherePresent, hit, status, changeIn, others]) =>
    ({ index, feature: page.features[index], cohorts: cohortsOf(index), fold, low, high, shrunken, p, q, fromPrevalence, wherePresent, hit, status, changeIn, others }));
});

const block = once(async (b) => {
  const codes = [];
  let [code, weight] = [0, 1];
  for (const byte of new Uint8Array(await unpack(`values-${b}`).arrayBuffer())) {
    code += (byte & 127) * weight;
    weight *= 128;
    if (byte < 128) {
      codes.push(code);
      [code, weight] = [0, 1];
    }
  }
  return codes;
});

// valuesOf resolves to a feature's value in each sample, or to null if the page lacks them. values.go has the code.
export async function valuesOf(index) {
  const { features, perBlock, step } = page.values;
  if (index >= features) return null;
  const n = page.samples.ids.length;
  const start = (index % perBlock) * n;
  const codes = (await block(Math.floor(index / perBlock))).slice(start, start + n);
  return step ? codes.map((code) => code && page.features[index].least * Math.exp((code - 1) * step)) : codes;
}
