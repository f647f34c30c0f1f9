// The part of tools/bench-dashboard that runs in the test host's network.

import { given, inHost, launchBrowser, newPage } from "./rig.mjs";

const ROUNDS = 9;
const URL = "http://127.0.0.1:9797/";

const FURNISH = `
  mkdir -p /etc/sermo/services
  echo 'web: {port: 9797}' >/etc/sermo/sermo.yml
  for number in $(seq ${given.services}); do
    printf '[Service]\\nExecStart=/bin/sleep infinity\\n' >/etc/systemd/system/app$number.service
    echo 'checks: {up: {type: service, expect: active}}' >/etc/sermo/services/app$number.yml
  done
  systemctl daemon-reload
  systemctl start $(seq -f app%g ${given.services})
  systemctl restart sermod
  until curl --silent --fail ${URL}readyz; do sleep 1; done
`;

/** Runs in the page: the milliseconds from the start of the navigation until its rows have been painted. */
function noteFirstRows() {
  window.usable = new Promise((resolve) => {
    const look = () => {
      if (document.querySelector("main a.name")) setTimeout(() => resolve(performance.now()));
      else requestAnimationFrame(look);
    };
    requestAnimationFrame(look);
  });
}

/** With an empty cache. */
async function load(browser, hash) {
  const page = await newPage(browser, { locale: "en-GB" });
  await page.addInitScript(noteFirstRows);
  await page.goto(URL + hash);
  const milliseconds = await page.evaluate(() => window.usable);
  await page.close();
  return Math.round(milliseconds);
}

await inHost(["sh", "-ec", FURNISH]);
const browser = await launchBrowser();
for (const hash of ["#/", "#/services"]) {
  const times = [];
  for (let round = 0; round < ROUNDS; round++) times.push(await load(browser, hash));
  times.sort((a, b) => a - b);
  console.log(`${hash}: median ${times[(ROUNDS - 1) / 2]} ms, slowest ${times.at(-1)} ms`);
}
await browser.close();
