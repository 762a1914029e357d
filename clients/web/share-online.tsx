/** Sharing from beside the join link, for a GM whose browser is also the host's. */
import { usePanel } from "../ui/context.ts";
import { Friends } from "./friends.tsx";
import { useHost } from "./home.tsx";

export function ShareOnline() {
  const { show, showError } = usePanel();
  const host = useHost(undefined);
  if (!host?.welcome || host.status.state !== "online") return null;
  const report = (notice: string) => notice && showError(new Error(notice));
  return <Friends hosting={{ host, show, report }} brief />;
}
