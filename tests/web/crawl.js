// Presses every button of the panel and submits every form that opens. Commands are kept from the
// server and refused here, so that the table stays as it was. Returns the frames that were sent.
async ({ commands, rows }) => {
  const frames = [];
  const send = WebSocket.prototype.send;
  WebSocket.prototype.send = function (frame) {
    const { type, id } = JSON.parse(frame);
    if (!commands.includes(type)) return send.call(this, frame);
    frames.push(frame);
    const code = type === "undo" ? "refund_only" : "forbidden";
    const data = JSON.stringify({ type: "refused", command: id, code, message: "Not now." });
    queueMicrotask(() => this.dispatchEvent(new MessageEvent("message", { data })));
  };

  const all = (selector) => [...document.querySelectorAll(selector)];
  const drawn = () => new Promise((resolve) => setTimeout(resolve));
  async function until(holds) {
    const deadline = Date.now() + 20_000;
    do await drawn();
    while (!holds() && Date.now() < deadline);
    if (!holds()) throw new Error(`Stuck after ${[...pressed].at(-1)}: ${holds}`);
  }
  async function press(button) {
    button.click();
    await drawn();
  }
  async function enter(control, value) {
    control.value = value;
    for (const type of ["input", "change"]) control.dispatchEvent(new Event(type));
    await drawn();
  }

  async function complete() {
    for (const control of all("[role=dialog] [aria-required=true]")) {
      if (control.value === "") {
        // A sum of money has an example.
        await enter(control, /\d.*/.exec(control.placeholder)?.[0] ?? "5");
      }
      if (control.value === "-1" && control.options) await enter(control, "0");
    }
    const [box] = all("[role=dialog] :is(.body > .fields .pick, .swatches) input");
    if (box && !box.checked) await press(box);
    for (const area of all("[role=dialog] textarea")) await enter(area, rows);
    if (all("[role=dialog] [type=submit]").length === 0) return;
    // A refusal can change what the button does.
    for (const labels = new Set(); ; ) {
      await until(() => all("[role=dialog] [type=submit]:enabled").length);
      const [submit] = all("[role=dialog] [type=submit]");
      if (labels.has(submit.textContent)) return;
      labels.add(submit.textContent);
      await press(submit);
    }
  }

  const pressed = new Set();
  // One "Undo" will do for all the cards, whose titles end their buttons' names.
  const nameOf = ({ ariaLabel, textContent }) =>
    !ariaLabel || ariaLabel.startsWith(`${textContent}, `) ? textContent : ariaLabel;
  const keyOf = (button) => {
    const row = button.closest("li")?.querySelector(".strong")?.textContent;
    return `${nameOf(button)} ${row}`;
  };
  const fresh = (button) =>
    !pressed.has(keyOf(button)) && !/^Edit the game$|join link$/.test(nameOf(button));

  for (const tab of all("nav button")) {
    for (;;) {
      await press(tab);
      await until(() => all(".screen [aria-busy=true]").length === 0);
      for (const fold of all(".screen [aria-expanded=false]")) fold.click();
      await drawn();
      const button = all(":is(.inbox, .screen, .cart) button:not([aria-expanded])").find(fresh);
      if (!button) break;
      pressed.add(keyOf(button));
      await press(button);
      await complete();
      for (let other = 0; other < all(".foot [type=button]").length; other++) {
        await press(all(".foot [type=button]")[other]);
        await complete();
      }
      for (const close of all("[role=dialog] [aria-label=Close]")) await press(close);
    }
  }
  return frames;
};
