// What a browser without a seat shows: a form for the GM, and a notice for players to wait.
import { useState } from "preact/hooks";
import { parseLink } from "../sdk/index.ts";
import { Labelled } from "../ui/forms/fields.tsx";
import { newField } from "../ui/schema.ts";
import { Problem } from "../ui/widgets.tsx";
import { me, type Phrase, report, t } from "./foundry.ts";
import type { Session } from "./session.ts";
import { setting } from "./settings.ts";
import { useSubmit } from "./submit.tsx";

const THIS_COMPUTER = /\/\/(localhost|127\.|\[::1\])/i;
const LINK = /^\s*https?:\/\/[\w[]/i;

function situation(session: Session, changing: boolean): [title: Phrase, help: string] {
  const status = session.table?.status;
  if (status?.state === "closed") return ["lostSeatTitle", status.message ?? ""];
  if (me().isGM) return ["pairTitle", t("pairHelp")];
  if (changing) return ["changeSeat", t("changeSeatHelp")];
  if (!setting("table")) return ["waitTitle", t("noTableHelp")];
  return ["waitTitle", t(setting("admitPlayers") ? "waitHelp" : "notAdmittingHelp")];
}

interface PairingProps {
  session: Session;
  theme: string;
  /** Given when there is a seat to go back to. */
  onBack?(): void;
}

export function Pairing({ session, theme, onBack }: PairingProps) {
  const [address, setAddress] = useState(setting("address"));
  const [secret, setSecret] = useState("");
  const { isGM } = me();
  const [title, help] = situation(session, Boolean(onBack));

  const { submit, busy, alert } = useSubmit(async () => {
    const token = LINK.test(secret) ? parseLink(secret).token : null;
    if (token === "") throw new Error(t("noToken"));
    await session.enter(address, token ? { token } : { code: secret });
    onBack?.();
  });

  function typeSecret(text: string) {
    setSecret(text);
    // A link's token goes to the link's own server, unless the GM then says otherwise.
    if (LINK.test(text) && URL.canParse(text) && text.includes("#token="))
      setAddress(parseLink(text).address);
  }

  const addressField = newField("address", "text", {
    label: t("addressName"),
    help: THIS_COMPUTER.test(address) ? t("localAddress") : "",
  });
  const secretField = newField("secret", "text", { label: t("secretLabel") });
  return (
    <div class="vb vttbridge-pairing" data-theme={theme}>
      <form
        class="box"
        onSubmit={(event) => {
          event.preventDefault();
          submit();
        }}
      >
        <h2>{t(title)}</h2>
        <p class="muted">{help}</p>
        {session.problem && <Problem>{session.problem}</Problem>}
        {isGM && (
          <Labelled
            field={addressField}
            value={address}
            onChange={(text) => setAddress(`${text ?? ""}`)}
          />
        )}
        <Labelled
          field={secretField}
          value={secret}
          onChange={(text) => typeSecret(`${text ?? ""}`)}
        />
        {alert}
        <div class="row">
          <button type="submit" class="primary" disabled={busy || !secret.trim()}>
            {t("pairButton")}
          </button>
          {!isGM && title === "lostSeatTitle" && (
            <button type="button" onClick={() => session.leave().then(onBack, report)}>
              {t("joinAgain")}
            </button>
          )}
          {onBack && (
            <button type="button" onClick={onBack}>
              {t("back")}
            </button>
          )}
        </div>
      </form>
    </div>
  );
}
