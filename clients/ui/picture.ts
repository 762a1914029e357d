/** Shrinks a chosen picture, so that a phone's photo is quick to send. The server checks it again. */
import { fromBase64 } from "../sdk/base64.ts";

/** Twice the server's, which then has the last word on sharpness. */
const SIDE = 512;
const CHOOSE = "Choose a PNG, JPEG, WebP or GIF.";

export interface Picture {
  url: string;
  bytes: Uint8Array;
}

function whyUnreadable({ name, type }: File): string {
  if (/hei[cf]$/i.test(type || name)) {
    return "That is a HEIC photo, as iPhones take. Export it as a JPEG, or use a screenshot.";
  }
  if (/svg(\+xml)?$/i.test(type || name)) return `That is an SVG drawing. ${CHOOSE}`;
  return `That file is damaged, too large or not a picture. ${CHOOSE}`;
}

export async function squarePicture(file: File): Promise<Picture> {
  const image = await createImageBitmap(file).catch(() => {
    throw new Error(whyUnreadable(file));
  });
  const whole = Math.min(image.width, image.height);
  const side = Math.min(whole, SIDE);
  const canvas = Object.assign(document.createElement("canvas"), { width: side, height: side });
  const pen = canvas.getContext("2d") as CanvasRenderingContext2D;
  pen.imageSmoothingQuality = "high";
  // In a tall picture, the face is near the top.
  const [left, top] = [(image.width - whole) / 2, (image.height - whole) / 4];
  pen.drawImage(image, left, top, whole, whole, 0, 0, side, side);
  image.close();
  // Safari gives a PNG instead.
  const url = canvas.toDataURL("image/webp", 0.92);
  return { url, bytes: fromBase64(url.slice(url.indexOf(",") + 1)) };
}
