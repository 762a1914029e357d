import type { RefObject } from "preact";
import { useLayoutEffect, useState } from "preact/hooks";

const SMALLEST = 0.05;
const BAR_SHARE = 0.4;
/** Of the cards' column, while results are in it too. */
const WARE_SHARE = 0.55;

/** Shrink the bar, and then each card, until it fits the screen. Their sizes are all in em. */
export function useFitting(stack: RefObject<HTMLElement>): void {
  const [fits] = useState(() => new WeakMap<Element, { room: string; size: number }>());

  /** It starts again from full size only when `room` changes, so that it does not flicker. */
  function fit(element: HTMLElement, height: number, room: string): void {
    const known = fits.get(element);
    let size = known?.room === room ? known.size : 1;
    element.style.fontSize = `${size}em`;
    while (element.offsetHeight > height && size > SMALLEST) {
      size *= 0.93;
      element.style.fontSize = `${size}em`;
    }
    fits.set(element, { room, size });
  }

  useLayoutEffect(() => {
    if (!stack.current) return;
    const { fontSize, paddingTop, rowGap } = getComputedStyle(stack.current);
    const screen = `${innerWidth} ${innerHeight} ${fontSize}`;
    const bar = document.querySelector<HTMLElement>(".bar");
    if (bar) fit(bar, innerHeight * BAR_SHARE, `${screen} ${bar.childElementCount}`);
    let height = stack.current.clientHeight - 2 * Number.parseFloat(paddingTop);
    const cards = stack.current.querySelectorAll<HTMLElement>(".card");
    for (const card of cards) {
      const shares = cards.length > 1 && card.matches(".ware");
      const room = shares ? height * WARE_SHARE : height;
      fit(card, room, `${screen} ${room}`);
      if (shares) height -= card.offsetHeight + Number.parseFloat(rowGap);
    }
  });
}
