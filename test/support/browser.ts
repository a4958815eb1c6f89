import { type Browser, chromium, type Page } from "playwright-core";
import which from "which";

/** The Chromium that the setting CHROMIUM names, or the one on PATH. */
export async function launchBrowser(): Promise<Browser> {
  const executablePath = await which(process.env.CHROMIUM ?? "chromium", { nothrow: true });
  if (!executablePath) throw new Error("The console's tests need Chromium. Put it on PATH, or name it in CHROMIUM.");
  return chromium.launch({
    executablePath,
    args: ["--disable-gpu", "--disable-quic", "--disable-background-networking"],
  });
}

/** A page, the URLs that it has asked for, and its crashes and breaches of its security policy. */
export async function openPage(
  browser: Browser,
  options = {},
): Promise<{ page: Page; requests: string[]; faults: string[] }> {
  const page = await browser.newPage(options);
  const [requests, faults]: string[][] = [[], []];
  page.setDefaultTimeout(110_000);
  page.on("request", (request) => requests.push(request.url()));
  page.on("pageerror", (error) => faults.push(error.message));
  page.on(
    "console",
    (message) => /Content Security Policy|Trusted/.test(message.text()) && faults.push(message.text()),
  );
  return { page, requests, faults };
}
