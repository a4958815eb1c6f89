import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { connect, createSecureServer, type Http2Session } from "node:http2";
import type { AddressInfo } from "node:net";
import { join } from "node:path";

const [PERMISSION_DENIED, UNAVAILABLE, UNAUTHENTICATED] = [7, 14, 16];

function makeCertificate(folder: string) {
  const [key, cert] = [join(folder, "key.pem"), join(folder, "cert.pem")];
  const subject = ["-subj", "/CN=localhost", "-addext", "subjectAltName=DNS:localhost"];
  const use = ["-addext", "basicConstraints=critical,CA:FALSE", "-keyout", key, "-out", cert];
  execFileSync("openssl", ["req", "-x509", "-newkey", "rsa:2048", "-nodes", ...subject, ...use], { stdio: "pipe" });
  return { path: cert, key: readFileSync(key), cert: readFileSync(cert) };
}

/** Temporal Cloud's front door, before a real server: TLS, an API key, a namespace's header, and no operator's API. */
export async function startCloud(folder: string, address: string, namespace: string, apiKey: string) {
  const { path, key, cert } = makeCertificate(folder);
  const upstream = connect(`http://${address}`).on("error", () => undefined);
  const sessions = new Set<Http2Session>();
  const server = createSecureServer({ key, cert }).on("session", (session) => sessions.add(session));

  server.on("stream", (stream, headers) => {
    stream.on("error", () => undefined);
    const refuse = (code: number, message: string) => {
      const reply = { "content-type": "application/grpc", "grpc-status": code, "grpc-message": message };
      stream.resume().respond(reply, { endStream: true });
    };
    if (cloud.isDown) return refuse(UNAVAILABLE, "No healthy upstream.");
    if (headers.authorization !== `Bearer ${apiKey}`) return refuse(UNAUTHENTICATED, "Request unauthenticated.");
    if (headers["temporal-namespace"] !== namespace || headers[":path"].includes("OperatorService")) {
      return refuse(PERMISSION_DENIED, "Request unauthorized.");
    }
    const call = upstream.request({ ...headers, ":scheme": "http" }).on("error", () => stream.destroy());
    let trailers = {};
    call.on("trailers", (received) => (trailers = received));
    call.on("response", (reply) => {
      if (stream.destroyed) return;
      if ("grpc-status" in reply) return stream.respond(reply, { endStream: true });
      stream.respond(reply, { waitForTrailers: true });
      call.pipe(stream.on("wantTrailers", () => stream.sendTrailers(trailers)));
    });
    stream.on("close", () => call.destroy()).pipe(call);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");

  const cloud = {
    isDown: false,
    environment: {
      TEMPORAL_ADDRESS: `127.0.0.1:${(server.address() as AddressInfo).port}`,
      TEMPORAL_NAMESPACE: namespace,
      TEMPORAL_API_KEY: apiKey,
      // The real one's certificate needs neither.
      TEMPORAL_TLS_SERVER_CA_CERT_PATH: path,
      TEMPORAL_TLS_SERVER_NAME: "localhost",
    },
    close() {
      for (const session of [upstream, ...sessions]) session.destroy();
      server.close();
    },
  };
  return cloud;
}
