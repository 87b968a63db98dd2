// Turns a chart into a PNG file at the resolution that journals ask for.

const DPI = 300;
const CSS_DPI = 96;
const HEADER_BYTES = 33; // the signature and the IHDR chunk

function crc32(bytes) {
  let crc = ~0;
  for (const byte of bytes) {
    crc ^= byte;
    for (let bit = 0; bit < 8; bit++) crc = (crc >>> 1) ^ (crc & 1 ? 0xedb88320 : 0);
  }
  return ~crc >>> 0;
}

// resolutionChunk is PNG's pHYs chunk, which a canvas does not write.
function resolutionChunk() {
  const chunk = new Uint8Array(21);
  const view = new DataView(chunk.buffer);
  const perMetre = Math.round(DPI / 0.0254);
  view.setUint32(0, 9);
  chunk.set(new TextEncoder().encode("pHYs"), 4);
  view.setUint32(8, perMetre);
  view.setUint32(12, perMetre);
  view.setUint8(16, 1);
  view.setUint32(17, crc32(chunk.subarray(4, 17)));
  return chunk;
}

export async function toPNG(svg, width, height) {
  const image = Object.assign(new Image(), { src: `data:image/svg+xml,${encodeURIComponent(svg)}` });
  await image.decode();
  const canvas = new OffscreenCanvas(Math.round((width * DPI) / CSS_DPI), Math.round((height * DPI) / CSS_DPI));
  canvas.getContext("2d").drawImage(image, 0, 0, canvas.width, canvas.height);
  const png = await canvas.convertToBlob();
  return new Blob([png.slice(0, HEADER_BYTES), resolutionChunk(), png.slice(HEADER_BYTES)], { type: "image/png" });
}
