const PATHS = {
  cart: "M3 4h2.5l2.2 11h10.6L20.5 8H7M9 19.5h.01M17 19.5h.01",
  chart: "M4 4v16h16M8 15l4-5 3 3 5-7",
  check: "M5 12.5l4.5 4.5L19 7.5",
  close: "M6 6l12 12M18 6L6 18",
  connect: "M3 5h18v11H3zM9 20h6M12 16v4",
  die: "M12 2.5l8.5 4.75v9.5L12 21.5l-8.5-4.75v-9.5zM12 7.5l4.5 8h-9z",
  game: "M12 3a9 9 0 100 18 9 9 0 000-18zM12 7v5l3.5 2",
  home: "M4 11l8-7 8 7v9h-5.5v-5.5h-5V20H4z",
  lock: "M6 11h12v9H6zM8.5 11V8a3.5 3.5 0 017 0v3",
  log: "M5 6h14M5 12h14M5 18h9",
  more: "M5 11.5v1M12 11.5v1M19 11.5v1",
  party: "M12 3l8 3v6c0 4.5-3.5 7.5-8 9-4.5-1.5-8-4.5-8-9V6z",
  people:
    "M9 4.5a3.5 3.5 0 100 7 3.5 3.5 0 000-7zM2.5 20c0-7 13-7 13 0M16 5c3 1 3 5 0 6M18.5 15c2 1 3 2.5 3 5",
  plus: "M12 5v14M5 12h14",
  shop: "M5 8h14l1 12H4zM9 11V6.5a3 3 0 016 0V11",
  theme: "M20 14.5A8.5 8.5 0 019.5 4 8.5 8.5 0 1020 14.5z",
  unfold: "M6 15l6-6 6 6",
};

export function Icon({ name }: { name: keyof typeof PATHS }) {
  return (
    <svg class={`glyph glyph-${name}`} viewBox="0 0 24 24" aria-hidden="true">
      <path d={PATHS[name]} />
    </svg>
  );
}
