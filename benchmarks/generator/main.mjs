// The load generator. Its argument is a plan, in JSON.
//
// It prints "start" and "stop" around each measured turn, and each time waits for a line back
// while the harness reads the server's clocks. Then it prints that turn's result, in JSON.
import { once } from "node:events";
import { LOADS } from "./loads.mjs";

const plan = JSON.parse(process.argv[2]);

setTimeout(() => {
  throw new Error(`The load had not finished after ${plan.timeLimit} seconds.`);
}, plan.timeLimit * 1000);
process.stdin.on("end", () => process.exit(1)).resume();

async function mark(name) {
  console.log(name);
  await once(process.stdin, "data");
}

async function measured(work) {
  await mark("start");
  const [started, cpu] = [performance.now(), process.cpuUsage()];
  const result = await work();
  const seconds = (performance.now() - started) / 1000;
  const { user, system } = process.cpuUsage(cpu);
  await mark("stop");
  console.log(JSON.stringify({ ...result, seconds, generator_seconds: (user + system) / 1e6 }));
}

await LOADS[plan.load.kind](plan, measured);
process.stdout.write("", () => process.exit(0));
