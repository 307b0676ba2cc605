// Times submits and polls from a small process of its own. The benchmark's is large and serves the video site: on cores
// this busy it stalls for 100 ms at a time, which would count against the web app.
import { setTimeout as sleep } from 'node:timers/promises';
import { secondsFor } from '../statistics.ts';

const [address, linkPrefix, samples] = process.argv.slice(2);

async function ask(url, request) {
  const response = await fetch(url, request);
  const reply = await response.json();
  if (!response.ok) throw new Error(`${url} answered ${response.status}: ${JSON.stringify(reply)}`);
}

const headers = { 'content-type': 'application/json' };
const submit = (link) => ask(address, { method: 'POST', headers, body: JSON.stringify({ urls: [link] }) });
const poll = () => ask(`${address}?limit=50`);

// The first request loads Node's HTTP client.
await poll();
const times = { submit: [], poll: [] };
for (let n = 0; n < Number(samples); n++) {
  times.submit.push(await secondsFor(() => submit(linkPrefix + n)));
  times.poll.push(await secondsFor(poll));
  await sleep(50);
}
console.log(JSON.stringify(times));
