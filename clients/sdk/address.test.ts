import assert from "node:assert/strict";
import { test } from "node:test";
import { baseOf, parseLink, socketUrl, unreachableText } from "./address.ts";

test("a link keeps its sub-path and loses its page", () => {
  for (const page of ["/", "", "/overlay", "/index.html", "/?utm=1"]) {
    assert.deepEqual(parseLink(` https://x.example/games/bridge${page}#scale=2&token=a.b\n`), {
      address: "https://x.example/games/bridge",
      token: "a.b",
    });
  }
});

test("a socket's URL serves as an address, and a bare name does not", () => {
  assert.equal(baseOf("WSS://x.example:8443/sub/ws"), "https://x.example:8443/sub");
  assert.throws(() => baseOf("localhost:8765"), { code: "bad_address" });
});

test("from an https page, only loopback may go unencrypted", () => {
  for (const host of ["localhost:8765", "127.0.0.1", "[::1]:8765"]) {
    assert.equal(socketUrl(`http://${host}`, "https:"), `ws://${host}/ws`);
  }
  for (const host of ["192.0.2.7", "localhost.example"]) {
    assert.throws(() => socketUrl(`http://${host}`, "https:"), { code: "insecure_address" });
    assert.equal(socketUrl(`http://${host}`, "http:"), `ws://${host}/ws`);
  }
});

test("a public page that cannot reach a local server is told of Chrome's permission", () => {
  const text = (host: string, page: string) => unreachableText(`https://${host}`, new URL(page));
  const local = [
    "localhost:8765",
    "10.0.0.2",
    "172.31.0.2",
    "192.168.1.2",
    "[fd7a::1]",
    "den.local",
  ];
  for (const host of [...local, "100.64.0.1", "100.127.0.1", "den.tail1.ts.net"]) {
    assert.match(text(host, "https://vtt.example"), /allow local network access/);
    assert.match(text(host, "http://192.0.2.7:30000"), /blocks a public http page/);
    for (const page of ["http://localhost:30000", "http://192.168.1.9", `https://${host}`]) {
      assert.equal(text(host, page), `Cannot reach https://${host}.`);
    }
  }
  for (const host of ["x.example", "10.x.example", "172.32.0.2", "100.63.0.1", "100.128.0.1"]) {
    assert.equal(text(host, "https://vtt.example"), `Cannot reach https://${host}.`);
  }
});
